//! Game states and edit mode.

use ignifx::ContactPhase::{Enter, Exit};
use ignifx::Mode;
use ignifx::prelude::*;
use ignifx_tests::{Log, run};

use crate::fixture::*;

#[state]
struct Menu {}

/// Has what is spawned from now on belong to the running state. The default scene is persistent.
fn in_a_level(mut app: App) -> App {
    let level = app.world_mut().create_scene("Level");
    app.world_mut().set_active_scene(level).unwrap();
    app
}

fn cover(app: &mut App) {
    app.world_mut().push_state(Menu::default());
    run(app, 1);
}

#[test]
fn a_covered_state_takes_no_part_and_continues_bit_for_bit() {
    let [straight, interrupted] = [false, true].map(|interrupt| {
        let mut app = in_a_level(strict());
        let floor = floor(&mut app);
        let heard = Heard::by(&mut app, floor);
        let pile =
            [0.0, 1.0, 2.0, 3.0].map(|it| cube(&mut app, Vec3::new(0.4, 1.1, 0.1) * it + 0.6));
        run(&mut app, 25);
        if interrupt {
            let before = pile.map(|it| at(&app, it));
            cover(&mut app);
            let visitor = ball(&mut app, Vec3::new(0.6, 2.0, 0.6));
            run(&mut app, 60);
            assert!(at(&app, visitor).y < -2.0);
            assert_eq!(pile.map(|it| at(&app, it)), before);
            let seen = app.world_mut().overlap(Volume::sphere(Vec3::ZERO, 9.0), Filter::default());
            assert_eq!(seen.unwrap(), [visitor]);
            app.world_mut().pop_state();
        }
        run(&mut app, 60);
        (pile.map(|it| *transform(&mut app, it)), heard.take())
    });
    assert_eq!(straight, interrupted);
}

#[test]
fn a_persistent_body_goes_with_the_top_state_and_a_covered_script_gets_its_exit_later() {
    let mut app = in_a_level(weightless());
    let (zone, ball) = (zone(&mut app, Vec3::ZERO), ball(&mut app, Vec3::ZERO));
    let (of_zone, of_ball) = (Heard::by(&mut app, zone), Heard::by(&mut app, ball));
    let world = app.world_mut();
    world.move_to_scene(ball, world.default_scene()).unwrap();
    world.set_velocity(ball, Vec3::X * 0.6).unwrap();
    run(&mut app, 10);
    cover(&mut app);
    run(&mut app, 9);
    near(at(&app, ball), Vec3::X * 0.2, 1e-4);
    assert_eq!((of_zone.phases(), of_ball.phases()), (vec![Enter], vec![Enter, Exit]));
    app.world_mut().pop_state();
    run(&mut app, 2);
    assert_eq!((of_zone.phases(), of_ball.phases()), (vec![Exit, Enter], vec![Enter]));
}

/// A level with a floor, and a persistent cube that is dropped on it.
fn visiting() -> (App, Entity) {
    let mut app = strict();
    let cube = cube(&mut app, Vec3::Y * 2.0);
    let mut app = in_a_level(app);
    floor(&mut app);
    (app, cube)
}

#[test]
fn a_persistent_body_waits_with_its_floor_under_a_menu() {
    let [straight, interrupted] = [false, true].map(|interrupt| {
        let (mut app, cube) = visiting();
        let heard = Heard::by(&mut app, cube);
        for frames in [15, 10] {
            run(&mut app, frames);
            if interrupt {
                let before = at(&app, cube);
                cover(&mut app);
                cover(&mut app);
                app.world_mut().add_force(cube, Vec3::X * 100.0).unwrap();
                run(&mut app, 30);
                assert_eq!(at(&app, cube), before);
                app.world_mut().pop_state();
                app.world_mut().pop_state();
            }
        }
        run(&mut app, 60);
        (*transform(&mut app, cube), heard.take())
    });
    assert_eq!(straight, interrupted);
}

#[test]
fn a_persistent_script_still_finds_its_floor_under_a_menu() {
    let (mut app, log) = (strict(), Log::default());
    let hero = place(&mut app, "Hero", Vec3::Y * 2.0, CharacterController::default());
    let mut app = in_a_level(app);
    floor(&mut app);
    run(&mut app, 1);
    cover(&mut app);
    let seen = log.clone();
    let look = log.probe("p").on("awake", move |cx| {
        let hit = cx.raycast(cx.position(), Vec3::NEG_Y, 9.0, Filter::default()).unwrap();
        let grounded = cx.move_character(Vec3::Y * -9.0).unwrap().grounded;
        seen.push(format!("{} m, {grounded}", hit.unwrap().distance));
    });
    app.world_mut().add(hero, look).unwrap();
    run(&mut app, 1);
    assert_eq!(log.take_only(&["true", "false"]), ["2 m, true"]);
    let from_the_menu = app.world_mut().overlap(Volume::sphere(Vec3::ZERO, 9.0), Filter::default());
    assert_eq!(from_the_menu.unwrap(), []);
}

#[test]
fn a_persistent_body_joins_a_state_that_has_colliders_and_returns_when_a_menu_replaces_it() {
    let (mut app, cube) = visiting();
    run(&mut app, 60);
    cover(&mut app);
    place(&mut app, "Cellar", Vec3::Y * -3.5, cuboid(9.0, 1.0, 9.0));
    run(&mut app, 90);
    near(at(&app, cube), Vec3::Y * -2.5, 0.02);
    app.world_mut().change_state(Menu::default());
    run(&mut app, 30);
    near(at(&app, cube), Vec3::Y * -2.5, 0.02);
}

#[test]
fn a_wholly_persistent_world_does_not_notice_states_come_and_go() {
    let mut app = strict();
    let (floor, cube) = (floor(&mut app), cube(&mut app, Vec3::Y * 0.5));
    let heard = Heard::by(&mut app, floor);
    run(&mut app, 200);
    cover(&mut app);
    assert!(app.world().is_sleeping(cube));
    app.world_mut().pop_state();
    run(&mut app, 2);
    assert!(app.world().is_sleeping(cube));
    assert_eq!(heard.phases(), [Enter]);
}

#[test]
fn edit_mode_holds_bodies_still_and_each_play_is_the_same() {
    let builder = App::builder().mode(Mode::Edit).ignore_collisions("Default", "Water");
    let mut app = builder.strict().build().unwrap();
    floor(&mut app);
    let (cube, ghost) = (cube(&mut app, Vec3::Y * 2.0), ball(&mut app, Vec3::new(5.0, 0.5, 0.0)));
    edit::<SphereCollider>(&mut app, ghost).layer_override = "Water".into();
    let [first, second] = [(); 2].map(|()| {
        run(&mut app, 5);
        let hit = app.world_mut().raycast(Vec3::Y * 9.0, Vec3::NEG_Y, 9.0, Filter::default());
        assert_eq!(hit.unwrap().map(|hit| (hit.entity, hit.distance)), Some((cube, 6.5)));
        app.world_mut().set_mode(Mode::Play);
        run(&mut app, 45);
        app.world_mut().set_mode(Mode::Edit);
        [at(&app, cube), at(&app, ghost)]
    });
    assert!((first[0].y - 0.5).abs() < 0.05 && first[1].y < -1.0, "{first:?}");
    assert_eq!(first, second);
}

#[test]
fn replacing_a_type_in_the_middle_of_a_step_leaves_the_bodies_as_they_are() {
    use ignifx::ComponentType;

    #[component(type_id = "physics/Paint")]
    struct Paint;
    #[component(type_id = "physics/Paint", register = false)]
    struct NextPaint;

    let [plain, replaced] = [false, true].map(|replaces| {
        let swap = move |world: &mut World, _| {
            let both = [ComponentType::of::<NextPaint>(), ComponentType::of::<Paint>()];
            let report = world.replace_types(both.into_iter().filter(|_| replaces))?;
            assert!(report.warnings.is_empty(), "{report:?}");
            Ok::<_, Error>(())
        };
        let mut app = App::builder().strict().system(Phase::FixedUpdate, swap).build().unwrap();
        floor(&mut app);
        let cube = cube(&mut app, Vec3::Y * 2.0);
        app.world_mut().add(cube, Paint).unwrap();
        Vec::from_iter((0..45).map(|_| (run(&mut app, 1), at(&app, cube)).1))
    });
    assert!((plain[44].y - 0.5).abs() < 0.05, "{plain:?}");
    assert_eq!(plain, replaced);
}

#[test]
fn a_persistent_player_stays_under_a_menu_that_has_colliders_but_no_ground() {
    let furnishings: [fn(&mut App) -> Entity; 5] = [
        |app| place(app, "Button", Vec3::ZERO, BoxCollider::default()),
        |app| place(app, "Button", Vec3::NEG_Y * 3.0, cuboid(2.0, 0.5, 0.2)),
        |app| zone(app, Vec3::NEG_Y * 3.0),
        |app| place(app, "Button", Vec3::new(30.0, 0.0, 0.0), BoxCollider::default()),
        |app| ball(app, Vec3::NEG_Y * 3.0),
    ];
    for furnish in furnishings {
        let (mut app, cube) = visiting();
        run(&mut app, 10);
        let before = at(&app, cube);
        cover(&mut app);
        let own = furnish(&mut app);
        for _ in 0..2 {
            let seen = app
                .world_mut()
                .overlap(Volume::sphere(Vec3::ZERO, 99.0), Filter::default().with_triggers());
            assert_eq!(seen.unwrap(), [own]);
            run(&mut app, 30);
        }
        assert_eq!(at(&app, cube), before);
        app.world_mut().pop_state();
        run(&mut app, 60);
        near(at(&app, cube), Vec3::Y * 0.5, 0.01);
    }
}

#[test]
fn a_persistent_player_joins_a_new_level_once_it_is_above_its_ground() {
    let (mut app, cube) = visiting();
    run(&mut app, 10);
    cover(&mut app);
    let island = place(&mut app, "Island", Vec3::X * 100.0, cuboid(9.0, 1.0, 9.0));
    run(&mut app, 10);
    app.world_mut().teleport(cube, Vec3::new(100.0, 2.0, 0.0)).unwrap();
    let seen = app.world_mut().overlap(Volume::sphere(Vec3::X * 100.0, 3.0), Filter::default());
    assert_eq!(seen.unwrap(), [cube, island]);
    run(&mut app, 60);
    near(at(&app, cube), Vec3::new(100.0, 1.0, 0.0), 0.01);
}
