//! Playing random steps on a game and on a plain model of it.

use ignifx::prelude::*;
use ignifx::snapshot::LoadPolicy;
use proptest::prelude::*;

/// What is done, from 0 to 19, and two numbers below 1,000 that choose to what.
pub type Step = (u8, usize, usize);

/// Lists of `count` steps.
pub fn steps(count: usize) -> impl Strategy<Value = Vec<Step>> {
    prop::collection::vec((0..20_u8, 0..1000_usize, 0..1000_usize), count)
}

/// Plays the steps. A few of them take the game and its model back to an earlier time instead, by
/// a snapshot or by a save.
pub fn play_with_restores<M: Clone>(
    mut app: App,
    mut model: M,
    steps: Vec<Step>,
    apply: impl Fn(&mut App, &mut M, Step),
) {
    let mut past = None;
    for step in steps {
        match (step, &past) {
            ((19, 0..200, _), _) => {
                past = Some((app.snapshot().unwrap(), app.save_to_bytes().unwrap(), model.clone()));
            }
            ((19, 200..500, by), Some((snapshot, bytes, earlier))) => {
                match by % 2 {
                    0 => app.restore(snapshot).unwrap(),
                    _ => drop(app.load_from_bytes(bytes, LoadPolicy::default()).unwrap()),
                }
                model = earlier.clone();
            }
            _ => apply(&mut app, &mut model, step),
        }
    }
}
