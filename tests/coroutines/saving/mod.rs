//! Coroutines in snapshots and save games.

mod borrowed_generics;
mod borrows;
mod edits;
#[expect(clippy::pedantic)]
#[path = "../../saves/exactly.rs"]
pub mod exactly;
mod loops;
mod obstacles;
mod other_scripts;
mod patches;
#[cfg_attr(clippy, expect(dead_code))]
mod random_edits;
mod scheduling;
mod waits;

use ignifx::prelude::*;

/// All that it notes is part of the game's state, and so of its hash.
#[script]
pub struct Bard {
    pub notes: Vec<String>,
    pub struck: Signal<i32>,
    pub handle: CoroutineHandle,
}

#[script]
impl Bard {
    fn note(&mut self, cx: &Ctx, what: impl std::fmt::Display) {
        self.notes.push(format!("{what}@{}", cx.time().frame_count()));
    }

    coroutine!(
        #[saved]
        fn count(&mut self, cx: &mut Ctx, name: &'static str, frames: u32) -> u32 {
            for _ in 0..frames {
                yield;
            }
            self.note(cx, name);
            frames
        }
    );

    coroutine!(
        #[saved]
        fn after(&mut self, cx: &mut Ctx, name: &'static str, frames: u32) {
            yield Self::count(name, frames);
            self.handle = cx.running_coroutines().last().unwrap().handle;
        }
    );
}

fn with_bard(begin: fn(&mut World, ComponentRef<Bard>) -> Result) -> AppBuilder {
    App::builder().strict().setup(move |world| {
        let entity = world.spawn("Bard");
        let bard = world.add(entity, Bard::default())?;
        begin(world, bard)
    })
}

/// Checks that the game goes on exactly from every one of its frames, and gives the bard's notes.
#[track_caller]
fn notes(frames: usize, begin: fn(&mut World, ComponentRef<Bard>) -> Result) -> Vec<String> {
    let app = exactly::continues_exactly(|| with_bard(begin), frames);
    app.world().single::<Bard>().unwrap().notes.clone()
}

/// As [`notes`], for a game of one coroutine.
macro_rules! notes_of {
    ($frames:expr, $coroutine:expr) => {
        super::notes($frames, |world, bard| world.coroutines().start_on(bard, $coroutine).map(drop))
    };
}
use notes_of;
