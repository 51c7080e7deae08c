//! Schedules stay true when the rows beneath them are hidden, restored or given another type.

use ignifx::prelude::*;
use ignifx::{ComponentType, LocalSchedule};
use ignifx_tests::run;

use crate::SCHEDULES;

/// A script that appends its digit to its entity's `x`, which so spells out the order of calls.
macro_rules! writer {
    ($name:ident($($option:tt)*)) => {
        #[script($($option)*)]
        struct $name {
            #[field]
            digit: f32,
        }

        #[script]
        impl $name {
            fn update(&mut self, transform: &mut Transform) {
                let x = &mut transform.local_position.x;
                *x = *x % 1000.0 * 10.0 + self.digit;
            }
        }
    };
}

writer!(Pen(type_id = "test/Pen"));
writer!(Quill(type_id = "test/Pen", register = false));
writer!(Chalk(type_id = "test/Chalk"));
writer!(Stamp(type_id = "test/Stamp", register = false));

#[state]
struct Level;

#[state]
struct Menu;

fn app(schedule: LocalSchedule) -> App {
    App::builder().strict().local_schedule(schedule).build().unwrap()
}

fn written(app: &App, entity: Entity) -> f32 {
    app.world().transform(entity).unwrap().local_position.x
}

/// Pages that each get `12` written on them in a frame.
fn pages(app: &mut App, count: usize) -> Vec<Entity> {
    let world = app.world_mut();
    let page = |_| {
        let page = world.spawn("Page");
        world.add(page, Pen { digit: 1.0 }).unwrap();
        world.add(page, Chalk { digit: 2.0 }).unwrap();
        page
    };
    (0..count).map(page).collect()
}

#[test]
fn the_scripts_of_a_covered_state_or_an_inactive_entity_wait() {
    for &schedule in SCHEDULES {
        let builder = App::builder().strict().local_schedule(schedule);
        let mut app = builder.initial_state::<Level>().build().unwrap();
        run(&mut app, 1);
        let level = pages(&mut app, 10);
        app.world_mut().set_active(level[1], false).unwrap();
        run(&mut app, 1);
        app.world_mut().push_state(Menu);
        run(&mut app, 1);
        let menu = pages(&mut app, 10);
        run(&mut app, 2);
        let seen = [level[0], level[1], menu[0]].map(|it| written(&app, it));
        assert_eq!(seen, [12.0, 0.0, 1212.0], "{schedule:?}");
        app.world_mut().pop_state();
        run(&mut app, 1);
        assert_eq!(written(&app, level[0]), 1212.0, "{schedule:?}");
    }
}

#[test]
fn a_restore_or_a_load_from_before_a_compaction_plays_on_alike() {
    let mut hashes = Vec::new();
    for &schedule in SCHEDULES {
        let mut app = app(schedule);
        let pages = pages(&mut app, 40);
        app.world_mut().destroy(pages[3]);
        run(&mut app, 1);
        let (snapshot, save) = (app.snapshot().unwrap(), app.save_to_bytes().unwrap());
        let mut play_on = |app: &mut App| {
            pages.iter().step_by(2).for_each(|&it| app.world_mut().destroy(it));
            run(app, 2);
            assert_eq!(written(app, pages[39]), 1212.0, "{schedule:?}");
            hashes.push(app.state_hash().unwrap());
        };
        play_on(&mut app);
        app.restore(&snapshot).unwrap();
        play_on(&mut app);
        app.load_from_bytes(&save, Default::default()).unwrap();
        play_on(&mut app);
    }
    assert!(hashes.iter().all(|&it| it == hashes[0]), "{hashes:x?}");
}

#[test]
fn replacing_a_type_by_one_that_is_in_use_keeps_creation_order() {
    for &schedule in SCHEDULES {
        let mut app = app(schedule);
        let world = app.world_mut();
        let page = world.spawn("Page");
        world.add(page, Pen { digit: 1.0 }).unwrap();
        world.add(page, Quill { digit: 2.0 }).unwrap();
        world.add(page, Pen { digit: 3.0 }).unwrap();
        world.add(page, Quill { digit: 4.0 }).unwrap();
        run(&mut app, 1);
        app.world_mut().replace_types([ComponentType::of::<Quill>()]).unwrap();
        for frame in 0..3 {
            app.world_mut().transform_mut(page).unwrap().local_position.x = 0.0;
            run(&mut app, 1);
            assert_eq!(written(&app, page), 1234.0, "{schedule:?}, frame {frame}");
            // Destroying a script is what has the gaps closed.
            let litter = app.world_mut().spawn("Litter");
            app.world_mut().add(litter, Chalk { digit: 0.0 }).unwrap();
            app.world_mut().destroy(litter);
        }
    }
}

#[test]
fn a_type_that_gets_its_id_late_takes_its_place_among_the_groups() {
    let mut app = App::builder().strict().group_scripts_by_type().build().unwrap();
    let page = pages(&mut app, 1)[0];
    app.world_mut().add(page, Stamp { digit: 3.0 }).unwrap();
    app.world_mut().replace_types([ComponentType::of::<Stamp>()]).unwrap();
    run(&mut app, 1);
    assert_eq!(written(&app, page), 213.0);
}
