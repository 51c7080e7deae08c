//! Following the world: instancing, culling, and what a frame costs.

use ignifx::Mode;
use ignifx::assets::LoadState;
use ignifx::prelude::*;
use ignifx_tests::DT;

use crate::stage::*;

fn white_square(stage: &Stage, side: f32) -> MeshRenderer {
    MeshRenderer::new(&stage.add(Mesh::plane(side, side)), &stage.add(Material::flat(Color::WHITE)))
}

#[test]
#[ignore = "needs a graphics adapter"]
fn renderers_that_look_alike_are_one_call_whatever_their_tints() {
    let mut stage = Stage::new();
    let square = white_square(&stage, 0.1);
    for index in 0..1600 {
        let [x, y] = [index % 40, index / 40].map(|it| it as f32 * 0.1 - 1.95);
        let tint = if x < 0.0 { Color::RED } else { Color::GREEN };
        stage.put([x, y, 0.0], MeshRenderer { tint, ..square.clone() });
    }
    let picture = stage.look();
    assert_eq!([picture.count(RED), picture.count(GREEN)], [3200, 3200]);
    let stats = stage.step();
    assert_eq!((stats.instances, stats.visible, stats.draw_calls), (1600, 1600, 1));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn what_is_out_of_view_is_culled_and_what_reaches_in_is_not() {
    let mut stage = Stage::new();
    let square = white_square(&stage, 1.0);
    let outside = [[9.0, 0.0, 0.0], [-9.0, 0.0, 0.0], [0.0, 9.0, 0.0], [0.0, -9.0, 0.0]];
    let [right, ..] = outside.map(|at| stage.put(at, square.clone()));
    stage.put([0.0, 0.0, -20.0], square.clone());
    stage.put([0.0, 0.0, 2000.0], square);
    let stats = stage.step();
    assert_eq!((stats.instances, stats.visible, stats.draw_calls), (6, 0, 0));

    stage.transform(right).local_scale.x = 16.0;
    assert_eq!(stage.look().at(1.5, 0.0), WHITE);
    stage.transform(stage.camera).local_position.y = 9.0;
    assert_eq!(stage.look().center(), WHITE);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_still_scene_uploads_nothing_and_one_move_little() {
    let mut stage = Stage::new();
    stage.put([0.0; 3], Light::sun(3.0));
    stage.put([0.0; 3], HudText::new("Score", Anchor::TopLeft, Vec2::ZERO));
    let square = white_square(&stage, 0.1);
    let squares: Vec<_> = (0..10_000).map(|_| stage.put([0.0; 3], square.clone())).collect();
    let everything = stage.step().uploaded_bytes;
    stage.step();
    assert_eq!(stage.step().uploaded_bytes, 0);

    stage.transform(squares[5000]).local_position.x = 0.5;
    assert!((1..everything / 20).contains(&stage.step().uploaded_bytes));
    assert_eq!(stage.step().uploaded_bytes, 0);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_child_is_drawn_where_its_parent_takes_it() {
    let mut stage = Stage::new();
    let parent = stage.world().spawn("Parent");
    let child = stage.square([1.0, 0.0, 0.0], Color::RED);
    stage.step();
    stage.world().set_parent(child, Some(parent)).unwrap();
    for (angle, x, y) in [(90.0, 0.0, 1.0), (180.0, -1.0, 0.0)] {
        stage.transform(parent).set_local_rotation_2d(angle);
        assert_eq!(stage.look().at(x, y), RED);
    }
    stage.world().set_active(parent, false).unwrap();
    assert_eq!(stage.look().count(RED), 0);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_gliding_entity_is_drawn_between_its_fixed_steps() {
    let leap = |world: &mut World, _: f32| {
        let Some((entity, _)) = world.query::<MeshRenderer>().next() else { return };
        let before = *world.transform(entity).unwrap();
        world.transform_mut(entity).unwrap().local_position.x += 1.0;
        world.glide_from(entity, &before);
    };
    let mut stage =
        Stage::of(App::builder().system(Phase::FixedUpdate, leap).offscreen(SIDE, SIDE));
    stage.square([0.0; 3], Color::RED);
    for (dt, left) in [(1.25, 35), (0.25, 40), (0.25, 45)] {
        stage.app.step(dt * DT).unwrap();
        assert_eq!(Picture(stage.app.screenshot().unwrap()).extent()[0][0], left);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_renderer_keeps_no_asset_loaded() {
    let mut stage = Stage::new();
    stage.write("a.mesh.json", file("mesh", r#""primitive": "box""#));
    let entity = stage.put([0.0; 3], MeshRenderer::tinted(&stage.load("a.mesh.json"), Color::RED));
    assert_eq!(stage.step().visible, 1);
    assert_eq!(stage.edit::<MeshRenderer>(entity).mesh.state(), LoadState::Loaded);
    stage.world().destroy(entity);
    stage.step();
    assert_eq!(stage.world().assets().unload_unused(), 1);
}

/// Slots, groups and entity indices are all used again, in every order that chance finds.
#[test]
#[ignore = "needs a graphics adapter"]
fn after_any_changes_the_picture_is_that_of_a_rebuilt_renderer() {
    let mut stage = Stage::new();
    stage.put([0.0; 3], HudText::new("HUD", Anchor::TopLeft, Vec2::ZERO));
    let looks = [0.2, 0.3, 0.5].map(|side| white_square(&stage, side));
    let mut entities = vec![stage.put([0.0; 3], looks[0].clone())];
    for round in 0..6 {
        for change in 0..300 {
            let world = stage.world();
            let pick = |count: usize| (world.random().value() * count as f32) as usize % count;
            let (action, look) = (pick(9), looks[pick(3)].clone());
            let [entity, other] = [(); 2].map(|()| entities[pick(entities.len())]);
            let [x, y, z] = [(); 3].map(|()| pick(100_000) as f32 / 100_000.0);
            let (at, renderer) =
                ([x * 4.0 - 2.0, y * 4.0 - 2.0, z], world.find::<MeshRenderer>(entity));
            // Some of these fail, as on an entity that is gone, and that is part of the mix.
            match (action, renderer) {
                (0, _) => world.destroy(entity),
                (1, _) => _ = world.set_active(entity, x < 0.7),
                (2, _) => _ = world.set_parent(entity, Some(other).filter(|_| x < 0.3)),
                (3, Some(it)) => _ = world.set_enabled(it, x < 0.7),
                (4, Some(it)) => *it.get_mut(world).unwrap() = look,
                (5, Some(it)) => _ = world.add(entity, it.get(world).unwrap().clone()),
                (6, Some(_)) => world.transform_mut(entity).unwrap().local_position = at.into(),
                _ => entities.push(stage.put(at, look)),
            }
            if change % 10 == 0 {
                stage.step();
            }
        }
        let (followed, stats) = (stage.look(), stage.step());
        stage.world().rebuild_graphics();
        let rebuilt = stage.step();
        assert!(rebuilt.uploaded_bytes > 0 && stats.visible > 20, "{stats:?}");
        assert_eq!((stats.instances, stats.visible), (rebuilt.instances, rebuilt.visible));
        assert_eq!(followed, stage.look(), "round {round}");
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn edit_mode_is_drawn_and_leaving_play_shows_what_was_authored() {
    let mut stage = Stage::of(App::builder().mode(Mode::Edit).offscreen(SIDE, SIDE));
    let square = stage.square([-1.0, 0.0, 0.0], Color::RED);
    let authored = stage.look();
    assert_eq!(authored.at(-1.0, 0.0), RED);

    stage.world().set_mode(Mode::Play);
    stage.step();
    stage.world().destroy(square);
    stage.square([1.0, 0.0, 0.0], Color::GREEN);
    assert_eq!(stage.look().count(RED), 0);
    stage.world().set_mode(Mode::Edit);
    assert_eq!(stage.look(), authored);
    stage.transform(square).local_position.x = 0.0;
    assert_eq!(stage.look().center(), RED);
}

#[state]
struct Hidden;

#[state(visible_when_covered)]
struct Backdrop;

#[test]
#[ignore = "needs a graphics adapter"]
fn a_covered_state_is_drawn_only_if_it_asks_to_be() {
    for stays in [false, true] {
        let mut stage = Stage::new();
        let (camera, world) = (stage.edit::<Camera>(stage.camera).clone(), stage.world());
        if stays {
            world.push_state(Backdrop)
        } else {
            world.push_state(Hidden)
        };
        stage.step();
        stage.put([0.0, 0.0, -10.0], camera.clone());
        stage.square([0.0; 3], Color::RED);
        assert_eq!(stage.look().center(), RED);

        stage.world().push_state(Hidden);
        stage.step();
        stage.put([0.0, 0.0, -10.0], Camera { clear_color: Some(Color::BLUE), ..camera });
        let picture = stage.look();
        assert_eq!(
            [picture.center(), picture.at(1.5, 1.5)],
            [if stays { RED } else { BLUE }, BLUE]
        );
        stage.world().pop_state();
        assert_eq!(stage.look().center(), RED);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_restore_or_the_end_of_play_drops_the_lines_of_the_last_fixed_step() {
    let line = |world: &mut World, _| world.draw_line(-Vec3::X, Vec3::X, Color::RED);
    let builder = App::builder().mode(Mode::Play).system(Phase::FixedUpdate, line);
    let mut stage = Stage::of(builder.offscreen(SIDE, SIDE));
    let is_empty = |stage: &mut Stage| stage.look().count(BLACK) == (SIDE * SIDE) as usize;
    stage.step();
    let snapshot = stage.app.snapshot().unwrap();
    assert!(!is_empty(&mut stage));
    stage.app.restore(&snapshot).unwrap();
    stage.app.pause();
    assert!(is_empty(&mut stage));

    stage.app.resume();
    assert!(!is_empty(&mut stage));
    stage.world().set_mode(Mode::Edit);
    assert!(is_empty(&mut stage));
}
