//! What works, and what is refused, with nothing to draw on.

use ignifx::prelude::*;
use ignifx::window::{LightKind, Projection, Ray, RenderStats};
use ignifx_tests::{DT, Log, code};

use crate::stage::{Stage, file};

#[test]
fn a_headless_app_draws_nothing_and_takes_no_screenshot() {
    let mut stage = Stage::of(App::builder());
    stage.square([0.0; 3], Color::RED);
    stage.world().draw_line(Vec3::ZERO, Vec3::X, Color::RED);
    assert_eq!(stage.step(), RenderStats::default());
    assert!(stage.world().is_headless());
    assert_eq!(code(stage.app.screenshot()), 707);
    assert_eq!(code(stage.world().save_screenshot("never.png")), 707);
}

#[test]
fn the_components_load_keep_their_state_and_save() {
    let mut stage = Stage::of(App::builder());
    let members = r#""name": "All", "entities": [{ "uid": "a", "name": "A", "parent": null,
        "transform": { "position": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1] },
        "components": [
            { "uid": "b", "type": "ignifx/Camera", "props": { "orthographicSize": 7 } },
            { "uid": "c", "type": "ignifx/Light", "props": { "type": "spot", "shadows": { "enabled": true } } },
            { "uid": "d", "type": "ignifx/MeshRenderer", "props": { "mesh": { "$asset": "a.mesh.json" } } },
            { "uid": "e", "type": "ignifx/HudText", "props": { "text": "Hi", "anchor": "bottomRight" } },
            { "uid": "f", "type": "ignifx/Model", "props": { "castShadows": false } }
        ] }]"#;
    stage.write("a.scene.json", file("scene", members));
    stage.write("a.mesh.json", file("mesh", r#""primitive": "box""#));
    let scene = stage.world().load_scene("a.scene.json").unwrap();
    stage.step();

    let world = stage.world();
    assert!(world.scene_warnings(scene).is_empty());
    let light = world.single::<Light>().unwrap();
    assert_eq!((light.kind, light.shadows.enabled), (LightKind::Spot, true));
    assert_eq!((light.shadows.map_size, light.range, light.spot_angle), (1024, 10.0, 45.0));
    assert!(world.single::<MeshRenderer>().unwrap().mesh.is_loaded());
    let text = world.scene_to_text(scene).unwrap();
    for kept in [r#""orthographicSize": 7"#, r#""type": "spot""#, r#""bottomRight""#, "a.mesh.json"]
    {
        assert!(text.contains(kept), "{kept} is not in {text}");
    }
}

#[test]
fn a_ray_goes_through_its_point_of_the_screen() {
    let mut stage = Stage::of(App::builder());
    let top_right = Vec2::new(1280.0, 0.0);
    let ray = stage.world().screen_to_ray(top_right).unwrap();
    assert!(ray.origin.abs_diff_eq(Vec3::new(2.0 * 16.0 / 9.0, 2.0, -9.9), 1e-4), "{ray:?}");
    assert_eq!(ray.direction, Vec3::Z);

    let camera = stage.edit::<Camera>(stage.camera);
    (camera.projection, camera.fov) = (Projection::Perspective, 90.0);
    let ray = stage.world().screen_to_ray(top_right).unwrap();
    let hit = ray.hit_plane(Vec3::ZERO, Vec3::Z).unwrap();
    assert!(hit.abs_diff_eq(Vec3::new(160.0 / 9.0, 10.0, 0.0), 1e-3), "{hit}");
    assert!(stage.world().world_to_screen(hit).unwrap().abs_diff_eq(top_right, 0.01));
    assert_eq!(ray.hit_plane(Vec3::NEG_Y, Vec3::Y), None);
    assert_eq!(stage.world().world_to_screen(Vec3::Z * -11.0), None);

    let camera = stage.camera;
    let while_lent =
        stage.world().try_ask::<Camera, _>(camera, |_, cx| cx.screen_to_ray(top_right));
    assert_eq!(while_lent.unwrap(), ray);

    stage.world().set_active(camera, false).unwrap();
    assert_eq!(code(stage.world().screen_to_ray(top_right)), 2705);
}

#[test]
fn picking_finds_the_nearest_pickable_triangle() {
    let mut stage = Stage::of(App::builder());
    let far = stage.square([0.0, 0.0, 5.0], Color::RED);
    let cube = stage.show([0.0; 3], Mesh::cuboid(Vec3::ONE), Material::default());
    stage.transform(cube).local_scale.z = 4.0;
    let ring = stage.show([0.0, 0.0, -5.0], Mesh::torus(1.0, 0.25), Material::default());
    stage.transform(ring).set_local_euler_angles(Vec3::X * 90.0);
    let pick = |stage: &mut Stage, x| {
        let ray = Ray { origin: Vec3::new(x, 0.1, -10.0), direction: Vec3::Z };
        stage.world().pick(ray).map(|it| (it.entity, it.distance.round()))
    };
    assert_eq!(pick(&mut stage, 0.0), Some((cube, 8.0)));
    assert_eq!(pick(&mut stage, 1.0), Some((ring, 5.0)));
    assert_eq!(pick(&mut stage, 0.6), None);
    stage.edit::<MeshRenderer>(cube).pickable = false;
    assert_eq!(pick(&mut stage, 0.0), Some((far, 15.0)));
}

#[test]
fn an_app_with_a_runner_is_run_by_it_and_cannot_be_stepped() {
    let log = Log::default();
    let frames = log.clone();
    let builder = App::builder().runner(move |game| {
        while !game.is_over() {
            game.step(DT)?;
            frames.push(game.app().time().frame_count());
            if game.app().time().frame_count() == 2 {
                game.app().world_mut().quit();
            }
        }
        Ok(())
    });
    let mut app = builder.windowed().build().unwrap();
    assert_eq!(code(app.step(DT)), 105);
    assert_eq!(app.run(), std::process::ExitCode::SUCCESS);
    assert_eq!(log.take(), ["1", "2"]);
}

#[test]
fn a_window_off_the_main_thread_is_refused_unless_it_is_optional() {
    let attempt = |optional| {
        let builder = App::builder().resource(Window { optional, ..Window::default() });
        builder.windowed().build().map(|app| app.world().is_headless())
    };
    let [needed, optional] =
        [false, true].map(|it| std::thread::spawn(move || attempt(it)).join().unwrap());
    assert_eq!(code(needed), 2700);
    assert!(optional.unwrap());
}

#[test]
fn rendering_the_ui_and_the_inspector_add_nothing_to_a_save() {
    let save = App::headless().save_to_bytes().unwrap();
    let body = ignifx::host::save_contents(&save).unwrap().remove(1);
    let has = |part: &str| body.get("parts").unwrap().get(part).is_some();
    assert!(has("input"));
    assert_eq!(["rendering", "ui", "inspector"].map(has), [false; 3]);
}

#[test]
fn a_camera_sees_what_it_looks_at_however_it_is_mirrored() {
    let flips = [Vec3::new(-1.0, 1.0, 1.0), Vec3::new(3.0, -1.0, 0.5), Vec3::new(1.0, 1.0, -1.0)];
    for (outer, own) in flips.into_iter().flat_map(|it| [(it, Vec3::ONE), (Vec3::ONE, it)]) {
        let mut app = App::headless();
        let world = app.world_mut();
        let rig = world.build_entity().scale(outer).spawn().unwrap();
        let eye = world.build_entity().parent(rig).scale(own).spawn().unwrap();
        world.add(eye, Camera::default()).unwrap();
        let target = Vec3::new(6.0, 2.0, 3.0);
        world.pose_mut(eye).unwrap().look_at(target);
        let middle = Vec2::new(640.0, 360.0);
        let ray = world.screen_to_ray(middle).unwrap();
        assert!(ray.direction.abs_diff_eq(target / 7.0, 1e-4), "{outer} {own}: {ray:?}");
    }
}
