//! Stopping by target, against a plain list of what runs.

use ignifx::prelude::*;
use ignifx_tests::{Step, play_with_restores, steps};
use proptest::prelude::*;

use crate::stage::{FRAME, slide};

#[component]
struct Bulb {
    glow: f32,
}

#[derive(Clone)]
struct Model {
    targets: Vec<(Entity, ComponentRef<Bulb>)>,
    /// Each with its steps to come, a frame long: which target, and whether its bulb.
    running: Vec<(TweenHandle, Vec<(usize, bool)>)>,
}

fn apply(app: &mut App, Model { targets, running }: &mut Model, (what, a, b): Step) {
    let world = app.world_mut();
    let [first, second] = [a, b].map(|it| (it / 2 % targets.len(), it % 2 == 0));
    let tween = |(target, of_bulb): (usize, bool)| {
        let tween = if of_bulb { tween!(Bulb.glow => 1.0, FRAME) } else { slide(1.0, FRAME) };
        tween.on(targets[target].0)
    };
    match what {
        0..5 => running.push((world.tween(tween(first)).unwrap(), vec![first])),
        5..11 => {
            let handle = world.tween(tween(first).then(tween(second))).unwrap();
            running.push((handle, vec![first, second]));
        }
        11..13 => {
            app.step(FRAME).unwrap();
            running.iter_mut().for_each(|(_, steps)| _ = steps.remove(0));
            running.retain(|(_, steps)| !steps.is_empty());
        }
        _ => {
            let ((target, only_bulb), before) = (first, running.len());
            let (entity, bulb) = targets[target];
            let count =
                if only_bulb { world.stop_tweens_of(bulb) } else { world.stop_tweens_of(entity) };
            let is_stopped = |step: &(usize, bool)| step.0 == target && (step.1 || !only_bulb);
            running.retain(|(_, steps)| !steps.iter().any(is_stopped));
            assert_eq!(count, before - running.len());
        }
    }
    assert_eq!(app.world().tween_count(), running.len());
    assert!(running.iter().all(|(handle, _)| handle.is_playing(app.world())));
}

proptest! {
    #![proptest_config(ignifx_tests::seeded(16))]

    #[test]
    fn exactly_the_tweens_of_a_target_stop(steps in steps(400)) {
        let mut app = App::builder().maximum_delta_time(1.0).build().unwrap();
        let targets = Vec::from_iter((0..5).map(|_| {
            let entity = app.world_mut().spawn("Lamp");
            (entity, app.world_mut().add(entity, Bulb::default()).unwrap())
        }));
        play_with_restores(app, Model { targets, running: Vec::new() }, steps, apply);
    }
}
