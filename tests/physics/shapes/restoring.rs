//! Built shapes save, rewind and reload exactly, though no save holds them.

use ignifx::prelude::*;
use ignifx_tests::run;

use super::*;

fn waves(x: f32, z: f32) -> f32 {
    0.1 * (x + 0.5 * z).sin()
}

/// Moves a static mesh, and has a query bring that to the simulation before the frame ends.
#[script]
struct Drifter;

#[script]
impl Drifter {
    fn update(&mut self, cx: &mut Ctx, dt: f32) -> Result {
        cx.translate(Vec3::Y * 0.1 * dt);
        cx.raycast(Vec3::Y * 9.0, Vec3::NEG_Y, 20.0, Filter::default()).map(drop)
    }
}

fn park(app: &mut App) {
    level(app, sheet(6, 6, waves));
    place(app, "Field", Vec3::X * 6.0, terrain(6, 6, waves));
    let (rock, raft) = (hull(app, Mesh::cone(0.5, 0.8)), triangles(app, sheet(2, 2, |_, _| 0.0)));
    for x in [-1.0, 3.0, 6.5] {
        with_body(app, "Rock", Vec3::new(x, 0.8, 1.0), rock.clone());
        let ball = ball(app, Vec3::new(x, 0.7, -1.0));
        app.world_mut().set_velocity(ball, Vec3::X).unwrap();
    }
    let oval = with_body(app, "Oval", Vec3::new(1.0, 1.2, 2.0), CylinderCollider::default());
    transform(app, oval).local_scale.x = 1.5;
    let grippy = InlineMaterial { static_friction: Some(0.9), ..Default::default() };
    let drifter = place(
        app,
        "Drifter",
        Vec3::Z * 9.0,
        MeshCollider { inline_material: Some(grippy), ..raft.clone() },
    );
    app.world_mut().add(drifter, Drifter).unwrap();
    let lift = place(app, "Lift", Vec3::Z * 11.0, raft.clone());
    app.world_mut()
        .add(lift, Rigidbody { body_type: BodyType::Kinematic, ..Default::default() })
        .unwrap();
    app.world_mut().tween(tween!(Transform.local_position.y => 1.0, 2.0).on(lift)).unwrap();
    place(app, "Bed", Vec3::Z * -9.0, raft);
    for z in [9.0, 11.0, -9.0] {
        cube(app, Vec3::new(0.0, 0.5, z));
    }
}

#[test]
fn a_game_goes_on_exactly_from_a_save_a_snapshot_and_a_rewind() {
    let mut app = App::builder().strict().keep_history(1.0).build().unwrap();
    park(&mut app);
    for frames in [1, 20, 40] {
        run(&mut app, frames);
        let snapshot = app.snapshot().unwrap();
        let save = app.save_to_bytes().unwrap();
        let expected = hashes(&mut app);
        app.rewind(8).unwrap();
        assert_eq!(hashes(&mut app), expected, "rewound after {frames}");
        app.restore(&snapshot).unwrap();
        assert_eq!(hashes(&mut app), expected, "restored after {frames}");
        let mut other = App::builder().strict().keep_history(1.0).build().unwrap();
        other.load_from_bytes(&save, Default::default()).unwrap();
        assert_eq!(hashes(&mut other), expected, "loaded after {frames}");
    }
}

#[test]
fn a_save_made_before_an_edit_is_synced_goes_on_exactly() {
    let mut app = strict();
    park(&mut app);
    run(&mut app, 20);
    let [level, field] = ["Level", "Field"].map(|it| app.world().find_by_name(it).unwrap());
    *edit(&mut app, level) = triangles(&app, sheet(6, 6, |_, _| -0.2));
    edit::<HeightfieldCollider>(&mut app, field).heights[20] = -0.5;
    let mut other = strict();
    other.load_from_bytes(&app.save_to_bytes().unwrap(), Default::default()).unwrap();
    assert_eq!(hashes(&mut other), hashes(&mut app));
}

/// An app in which `level.mesh.json` is this mesh.
fn with_file(mesh: Mesh) -> (App, Asset<Mesh>) {
    let app = App::builder().strict().keep_history(1.0).build().unwrap();
    let mesh = app.world().assets().add_at("level.mesh.json", mesh).unwrap();
    (app, mesh)
}

#[test]
fn a_save_is_no_larger_for_a_large_mesh_and_takes_a_patched_one() {
    let [small, large] = [2, 50].map(|cells| {
        let (mut app, mesh) = with_file(sheet(cells, cells, |x, z| waves(x, z) * 0.01));
        place(&mut app, "Level", Vec3::ZERO, MeshCollider { mesh, ..Default::default() });
        cube(&mut app, Vec3::Y * 0.5);
        run(&mut app, 170);
        app.world_mut().clear_history();
        app.save_to_bytes().unwrap()
    });
    assert!(large.len() < small.len() + 500, "{} against {}", large.len(), small.len());

    let (mut patched, _mesh) = with_file(sheet(2, 2, |_, _| -1.0));
    patched.load_from_bytes(&large, Default::default()).unwrap();
    let cube = patched.world().find_by_name("Cube").unwrap();
    assert!(patched.world().is_sleeping(cube));
    assert_eq!(top(&mut patched, 0.9, 0.0), Some(-1.0));
    run(&mut patched, 60);
    near(at(&patched, cube) * Vec3::Y, Vec3::Y * -0.5, 0.01);
}

#[test]
fn a_reloaded_mesh_takes_effect_and_outlasts_a_rewind() {
    let (mut app, mesh) = with_file(sheet(2, 2, |_, _| 0.0));
    place(&mut app, "Level", Vec3::ZERO, MeshCollider { mesh, ..Default::default() });
    run(&mut app, 5);
    app.world().assets().add_at("level.mesh.json", sheet(2, 2, |_, _| 2.0)).unwrap();
    run(&mut app, 1);
    assert_eq!(top(&mut app, 0.2, 0.3), Some(2.0));
    app.rewind(3).unwrap();
    assert_eq!(top(&mut app, 0.2, 0.3), Some(2.0));
}
