//! Joints in scene files and prefabs.

use ignifx::scene::SceneSource;
use ignifx_tests::run;

use super::*;

const CRANE: CheckedScene = scene!("physics/joints/assets/crane.prefab.json");

fn with_assets() -> App {
    App::builder()
        .assets(AssetOptions::new().root("physics/joints/assets"))
        .strict()
        .build()
        .unwrap()
}

#[test]
fn each_instance_of_a_checked_prefab_is_joined_within_itself() {
    let mut app = with_assets();
    let bases =
        [0.0, 9.0].map(|z| app.world_mut().instantiate(CRANE).at(Vec3::Z * z).spawn().unwrap());
    transform(&mut app, bases[1]).local_scale.x = -1.0;
    run(&mut app, 100);
    for (base, expected) in bases.into_iter().zip([[1.0, 2.0, 0.0], [-1.0, 2.0, 9.0]]) {
        near(at(&app, app.world().find_path(base, "Hook").unwrap()), expected.into(), 0.1);
    }
}

#[test]
fn joints_are_written_to_a_file_as_they_were_read() {
    let mut app = with_assets();
    let world = app.world_mut();
    let scene = world.load_scene(CRANE).unwrap();
    let text = world.scene_to_text(scene).unwrap();
    world.load_scene(SceneSource::text("crane.scene.json", text)).unwrap();
    let [base, jib] = ["Base", "Jib"].map(|it| world.find_by_name(it).unwrap());
    let motor = Motor::Servo { target: 90.0, speed: 120.0 };
    let expected = joined!(HingeJoint, base, limits: Some(0.0..=90.0), motor: motor, max_motor_torque: Some(500.0));
    assert_eq!(world.get(jib), Some(&expected));
}

#[test]
fn a_joint_is_outlined_with_its_anchors_axis_and_limits_in_edit_mode() {
    let mut app = App::builder().mode(Mode::Edit).strict().build().unwrap();
    let lift = cube(&mut app, Vec3::Z);
    transform(&mut app, lift).rotate(Vec3::Z * 90.0);
    let (anchor, pin) = (Vec3::X, Some(Vec3::Z * 5.0));
    add(
        &mut app,
        lift,
        pinned!(SliderJoint, anchor: anchor, connected_anchor: pin, limits: Some(-1.0..=3.0)),
    );
    add(&mut app, lift, HingeJoint::default());
    let [outline] = &app.world().joint_outlines()[..] else { panic!("not one") };
    near(outline.anchor, Vec3::new(0.0, 1.0, 1.0), 1e-5);
    near(outline.connected_anchor, Vec3::Z * 5.0, 1e-5);
    for wanted in [[[0.0, 1.0, 1.0], [0.0, 1.4, 1.0]], [[0.0, -1.0, 5.0], [0.0, 3.0, 5.0]]] {
        let is_it =
            |line: &[Vec3; 2]| (0..2).all(|end| line[end].abs_diff_eq(wanted[end].into(), 1e-5));
        assert!(outline.lines.iter().any(is_it), "{wanted:?}");
    }
}
