//! Where things appear: handedness, depth, winding and the cameras.

use ignifx::input::InputEvent;
use ignifx::prelude::*;
use ignifx::window::{Projection, Vertex};

use crate::stage::*;

#[test]
#[ignore = "needs a graphics adapter"]
fn x_is_right_y_is_up_and_the_camera_looks_along_z() {
    let mut stage = Stage::new();
    stage.square([1.0, 0.0, 0.0], Color::RED);
    stage.square([0.0, 1.0, 0.0], Color::GREEN);
    stage.square([0.0, 0.0, -11.0], Color::BLUE);
    for projection in [Projection::Orthographic, Projection::Perspective] {
        let camera = stage.edit::<Camera>(stage.camera);
        (camera.projection, camera.fov) = (projection, 22.62);
        let picture = stage.look();
        assert_eq!([picture.at(1.0, 0.0), picture.at(0.0, 1.0)], [RED, GREEN]);
        assert_eq!([RED, GREEN, BLUE].map(|it| picture.count(it)), [400, 400, 0]);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_nearer_thing_hides_the_farther_whichever_is_drawn_first() {
    for depths in [[0.0, 1.0], [1.0, 0.0]] {
        let mut stage = Stage::new();
        stage.square([0.0, 0.0, depths[0]], Color::RED);
        stage.square([0.0, 0.0, depths[1]], Color::GREEN);
        assert_eq!(stage.look().center(), if depths[0] == 0.0 { RED } else { GREEN });
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn only_perspective_makes_far_things_smaller_and_both_cut_at_the_far_plane() {
    let mut stage = Stage::new();
    stage.square([0.0, 0.0, 10.0], Color::RED);
    assert_eq!(stage.look().count(RED), 400);
    let camera = stage.edit::<Camera>(stage.camera);
    (camera.projection, camera.fov) = (Projection::Perspective, 22.62);
    assert_eq!(stage.look().count(RED), 100);
    for projection in [Projection::Orthographic, Projection::Perspective] {
        let camera = stage.edit::<Camera>(stage.camera);
        (camera.projection, camera.far) = (projection, 19.9);
        assert_eq!(stage.look().count(RED), 0);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_triangle_shows_from_where_it_goes_clockwise_unless_double_sided() {
    let corners = [Vec3::new(-1.0, -1.0, 0.0), Vec3::Y, Vec3::new(1.0, -1.0, 0.0)];
    let vertices = corners.map(|at| Vertex::new(at, Vec3::NEG_Z, Vec2::ZERO)).to_vec();
    for (order, double_sided, expected) in
        [([0, 1, 2], false, RED), ([0, 2, 1], false, BLACK), ([0, 2, 1], true, RED)]
    {
        let mut stage = Stage::new();
        let mesh = Mesh::new(vertices.clone(), vec![order]).unwrap();
        stage.show([0.0; 3], mesh, Material { double_sided, ..Material::flat(Color::RED) });
        assert_eq!(stage.look().center(), expected);
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_mirrored_instance_keeps_its_front_and_its_shading() {
    let mut stage = Stage::new();
    stage.put([0.0; 3], Light::default());
    let renderer = MeshRenderer::tinted(&stage.add(Mesh::plane(1.0, 1.0)), Color::WHITE);
    stage.put([-1.0, 0.0, 0.0], renderer.clone());
    let mirrored = stage.put([1.0, 0.0, 0.0], renderer);
    stage.transform(mirrored).local_scale.x = -1.0;
    let picture = stage.look();
    assert_ne!(picture.at(-1.0, 0.0), BLACK);
    assert_eq!(picture.at(1.0, 0.0), picture.at(-1.0, 0.0));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_enabled_camera_with_the_highest_priority_renders() {
    let mut stage = Stage::new();
    let red = Camera { clear_color: Some(Color::RED), priority: 1, ..Camera::default() };
    let other = stage.put([0.0; 3], red);
    assert_eq!(stage.look().center(), RED);
    stage.world().set_active(other, false).unwrap();
    assert_eq!(stage.look().center(), BLACK);

    stage.square([0.0; 3], Color::GREEN);
    let camera = stage.camera;
    stage.world().destroy(camera);
    assert_eq!(stage.look().count(GREEN), 0);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_camera_without_a_clear_colour_takes_its_scenes() {
    let mut stage = Stage::new();
    let members = r#""name": "Blue", "settings": { "clearColor": [0, 0, 1, 1] }, "entities": [
        { "uid": "eye", "name": "Eye", "parent": null,
          "transform": { "position": [0, 0, 0], "rotation": [0, 0, 0, 1], "scale": [1, 1, 1] },
          "components": [{ "uid": "lens", "type": "ignifx/Camera", "props": { "priority": 1 } }] }]"#;
    stage.write("blue.scene.json", file("scene", members));
    stage.world().load_scene("blue.scene.json").unwrap();
    assert_eq!(stage.look().center(), BLUE);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn multisampling_blends_edges_and_can_be_turned_off() {
    let mut stage = Stage::new();
    let square = stage.square([0.0; 3], Color::WHITE);
    stage.transform(square).set_local_rotation_2d(30.0);
    let blended = |it: Picture| (SIDE * SIDE) as usize - it.count(WHITE) - it.count(BLACK);
    assert!(blended(stage.look()) > 40);
    stage.world().resource_mut::<Window>().multisampling = false;
    assert_eq!(blended(stage.look()), 0);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_wider_or_denser_screen_keeps_shapes_square() {
    let mut stage = Stage::new();
    stage.square([0.0; 3], Color::RED);
    stage.step();
    stage.world().input_mut().send(InputEvent::Resized { width: 120.0, height: 80.0, scale: 2.0 });
    let picture = stage.look();
    assert_eq!((picture.0.width(), picture.0.height()), (240, 160));
    assert_eq!(picture.extent(), [[100, 60], [139, 99]]);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn world_to_screen_names_the_pixel_where_a_thing_is_drawn() {
    let mut stage = Stage::of(App::builder().offscreen(160, 90));
    stage.edit::<Camera>(stage.camera).projection = Projection::Perspective;
    stage.transform(stage.camera).set_local_euler_angles(Vec3::new(10.0, -15.0, 30.0));
    stage.show([-4.0, 1.0, 2.0], Mesh::sphere(0.4), Material::flat(Color::RED));
    let picture = stage.look();
    let point = stage.world().world_to_screen(Vec3::new(-4.0, 1.0, 2.0)).unwrap();
    assert_eq!(picture.0.pixel(point.x as u32, point.y as u32), Some([255, 0, 0, 255]));
}

#[test]
#[ignore = "needs a graphics adapter"]
fn degenerate_numbers_spoil_nothing_else() {
    let mut stage = Stage::new();
    stage.put([0.0; 3], Light::sun(3.0));
    stage.square([0.0; 3], Color::RED);
    for scale in [0.0, f32::NAN, f32::INFINITY] {
        let odd = stage.square([1.0, 1.0, 1.0], Color::GREEN);
        stage.transform(odd).local_scale = Vec3::splat(scale);
    }
    assert_eq!(stage.look().count(RED), 400);

    let healthy = stage.edit::<Camera>(stage.camera).clone();
    for (near, far, fov) in [(0.0, 0.0, 0.0), (5.0, 1.0, 500.0), (f32::NAN, f32::NAN, f32::NAN)] {
        *stage.edit(stage.camera) = Camera { near, far, fov, ..Camera::default() };
        stage.look();
    }
    *stage.edit(stage.camera) = healthy;
    assert_eq!(stage.look().count(RED), 400);
}
