//! Which calls may move, and when failures take effect.

use ignifx::LocalSchedule;
use ignifx::prelude::*;
use ignifx_tests::{Log, run};

use crate::SCHEDULES;

/// A script that logs its name, which is state shared behind an `Rc`, and so shows the true order.
macro_rules! logger {
    ($name:ident $(, $($option:tt)*)?) => {
        #[script$(($($option)*))?]
        struct $name {
            name: String,
            log: Log,
            fails: bool,
        }

        #[script]
        impl $name {
            fn update(&mut self, transform: &mut Transform) -> std::io::Result<()> {
                self.log.push(&self.name);
                transform.local_position.x += 1.0;
                if self.fails { Err(std::io::Error::other("no luck")) } else { Ok(()) }
            }

            fn on_disable(&mut self) {
                self.log.push(format!("{} off", self.name));
            }
        }
    };
}

logger!(A);
logger!(B);
logger!(Late, execution_order = 1);

#[script]
struct Full {
    name: String,
    log: Log,
}

#[script]
impl Full {
    fn update(&mut self, _: &mut Ctx) {
        self.log.push(&self.name);
    }
}

/// Makes scripts from words such as `A1` or `B2!`: the type, the entity, and `!` for one that fails.
fn stage(schedule: LocalSchedule, cast: &str) -> (App, Log, Vec<ignifx::ComponentId>) {
    let log = Log::default();
    let failures = log.clone();
    let builder = App::builder().local_schedule(schedule).failure_limit(1).on_error(move |it| {
        failures.push(format!(
            "{}{} failed",
            it.type_name.unwrap(),
            it.entity_name.as_ref().unwrap()
        ));
    });
    let mut app = builder.build().unwrap();
    let world = app.world_mut();
    let entities: Vec<Entity> = (0..10).map(|number| world.spawn(number.to_string())).collect();
    let scripts = cast.split(' ').map(|word| {
        let (name, log, fails) = (word[..2].to_owned(), log.clone(), word.ends_with('!'));
        let entity = entities[word[1..2].parse::<usize>().unwrap()];
        match &word[..1] {
            "A" => world.add(entity, A { name, log, fails }).unwrap().id(),
            "B" => world.add(entity, B { name, log, fails }).unwrap().id(),
            "L" => world.add(entity, Late { name, log, fails }).unwrap().id(),
            _ => world.add(entity, Full { name, log }).unwrap().id(),
        }
    });
    let scripts = scripts.collect();
    (app, log, scripts)
}

fn frame(schedule: LocalSchedule, cast: &str) -> String {
    let (mut app, log, _) = stage(schedule, cast);
    run(&mut app, 1);
    log.take().join(" ")
}

#[test]
fn interleaved_types_run_type_by_type() {
    assert_eq!(frame(LocalSchedule::Auto, "A1 B2 A3 B4 A5"), "A1 A3 A5 B2 B4");
    assert_eq!(frame(LocalSchedule::ByType, "A1 B1 A2 B2"), "A1 A2 B1 B2");
}

#[test]
fn the_plain_schedule_keeps_script_order() {
    assert_eq!(frame(LocalSchedule::InOrder, "L0 A1 B2 A3 F4 B5 A6"), "A1 B2 A3 F4 B5 A6 L0");
}

#[test]
fn no_call_moves_across_one_that_is_not_local() {
    assert_eq!(frame(LocalSchedule::ByType, "A1 B2 A3 F0 B4 A5 B6"), "A1 A3 B2 F0 B4 B6 A5");
}

#[test]
fn the_calls_of_one_entity_stay_in_order() {
    assert_eq!(frame(LocalSchedule::ByType, "A1 B1 B2 A2 A3"), "A1 B1 B2 A2 A3");
}

#[test]
fn failures_take_effect_after_the_batch_in_script_order() {
    for &schedule in SCHEDULES {
        let log = frame(schedule, "A1 B2! A3! A4 F5");
        assert!(log.ends_with(" B2 failed B2 off A3 failed A3 off F5"), "{schedule:?}: {log}");
        assert!(log.contains("A4"), "{schedule:?}: {log}");
    }
}

#[test]
fn a_batch_ends_with_its_execution_order() {
    for &schedule in SCHEDULES {
        assert_eq!(frame(schedule, "L1 A2! A3"), "A2 A3 A2 failed A2 off L1", "{schedule:?}");
    }
}

#[test]
fn a_script_that_is_not_called_does_not_end_a_batch() {
    for &schedule in SCHEDULES {
        let (mut app, log, scripts) = stage(schedule, "A1! F2 F3 A4 F5 A6 A7 A8 A9");
        app.world_mut().set_enabled(scripts[1], false).unwrap();
        app.world_mut().destroy_component(scripts[2]);
        run(&mut app, 1);
        assert_eq!(log.take()[..5], ["A1", "A4", "A1 failed", "A1 off", "F5"], "{schedule:?}");
    }
}

#[test]
fn a_move_is_seen_by_children_and_watchers() {
    for &schedule in SCHEDULES {
        let (mut app, _, scripts) = stage(schedule, "A1 A2 A3");
        let world = app.world_mut();
        let parent = world.entity_of(scripts[1]).unwrap();
        let child = world.build_entity().parent(parent).spawn().unwrap();
        let watcher = world.new_watcher().unwrap();
        world.watch_pose(watcher, child, true);
        for frames in 1..4 {
            run(&mut app, 1);
            let mut moved = Vec::new();
            app.world_mut().take_moved(watcher, |it, pose| moved.push((it, pose.position().x)));
            assert_eq!(moved, [(child, frames as f32)], "{schedule:?}");
        }
    }
}

#[test]
fn the_profile_counts_local_calls_by_type() {
    for &schedule in SCHEDULES {
        let (mut app, _, _) = stage(schedule, "A1 B2 A3 F4 A5");
        app.world_mut().set_profiling(true);
        run(&mut app, 2);
        let times = app.world_mut().take_script_times();
        let mut calls: Vec<_> = times.iter().map(|it| (it.script.name, it.calls)).collect();
        calls.sort_unstable();
        assert_eq!(calls, [("A", 6), ("B", 2), ("Full", 2)], "{schedule:?}");
    }
}

#[test]
fn local_scripts_stop_when_the_world_is_swapped_away() {
    for &schedule in SCHEDULES {
        let (mut app, log, _) = stage(schedule, "L1 L2 L3");
        let (mut other, other_log, _) = stage(schedule, "L4 L5 L6");
        run(&mut other, 1);
        other_log.take();
        let other = std::rc::Rc::new(std::cell::RefCell::new(other));
        let lent = other.clone();
        let swap =
            move |cx: &mut Ctx| std::mem::swap(cx.world_mut(), lent.borrow_mut().world_mut());
        Log::default().probe("Swapper").once("update", swap).spawn(app.world_mut());
        assert_eq!(ignifx_tests::code(app.step(0.1)), 2006);
        assert_eq!((log.take(), other_log.take()), (vec![], vec![]), "{schedule:?}");
    }
}
