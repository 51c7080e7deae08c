//! What a joint can be connected to, and what happens when that changes.

use ignifx_tests::run;

use super::*;

#[test]
fn a_body_follows_a_kinematic_body_a_character_and_a_static_collider_that_move() {
    for kind in 0..3 {
        let mut app = strict();
        let carrier = match kind {
            0 => place(
                &mut app,
                "Crane",
                Vec3::ZERO,
                Rigidbody { body_type: BodyType::Kinematic, ..Default::default() },
            ),
            1 => place(&mut app, "Hero", Vec3::ZERO, CharacterController::default()),
            _ => place(&mut app, "Post", Vec3::ZERO, BoxCollider::default()),
        };
        let cargo = bead(&mut app, Vec3::X, 1.0);
        add(&mut app, cargo, joined!(FixedJoint, carrier));
        run(&mut app, 70);
        for _ in 0..30 {
            match kind {
                1 => _ = app.world_mut().move_character(carrier, Vec3::X * 0.05).unwrap(),
                _ => transform(&mut app, carrier).local_position.x += 0.05,
            }
            run(&mut app, 1);
        }
        run(&mut app, 3);
        near(at(&app, cargo), Vec3::X * 2.5, 0.01);
    }
}

#[test]
fn the_two_sides_collide_only_if_asked_to() {
    for is_body in [false, true] {
        let mut app = strict();
        let slab = floor(&mut app);
        if is_body {
            add(&mut app, slab, Rigidbody { body_type: BodyType::Static, ..Default::default() });
        }
        let (block, other) =
            (cube(&mut app, Vec3::Y * 0.5), cube(&mut app, Vec3::new(3.0, 0.5, 0.0)));
        run(&mut app, 5);
        let slider = joined!(SliderJoint, slab, axis: Vec3::Y, limits: Some(-0.2..=0.0));
        let slider = add(&mut app, block, slider);
        run(&mut app, 30);
        about(at(&app, block).y, 0.3, 0.02);
        edit::<SliderJoint>(&mut app, block).collide_connected = true;
        run(&mut app, 40);
        about(state(&app, slider).travel, 0.0, 0.02);
        about(at(&app, other).y, 0.5, 0.01);
    }
}

#[test]
fn a_joint_remembers_how_it_formed_until_it_is_reattached() {
    let mut app = weightless();
    let (post, door) = (cube(&mut app, Vec3::NEG_Y * 2.0), cube(&mut app, Vec3::ZERO));
    add(&mut app, post, pinned!(FixedJoint));
    let motor = Motor::Servo { target: 50.0, speed: 600.0 };
    let hinge = add(&mut app, door, joined!(HingeJoint, post, motor: motor));
    run(&mut app, 20);
    edit::<HingeJoint>(&mut app, door).motor = Motor::Speed(0.0);
    type Switch<'a> = &'a dyn Fn(&mut World, bool) -> Result;
    let switches: [Switch; 3] = [
        &|world, on| world.set_enabled(hinge, on),
        &|world, on| world.set_active(door, on),
        &|world, on| world.set_active(post, on),
    ];
    for switch in switches {
        switch(app.world_mut(), false).unwrap();
        run(&mut app, 2);
        assert_eq!(app.world().joint_state(hinge), None);
        switch(app.world_mut(), true).unwrap();
        run(&mut app, 2);
        about(state(&app, hinge).angle, 50.0, 0.2);
    }
    transform(&mut app, door).local_position.x = 4.0;
    app.world_mut().reattach_joint(hinge);
    run(&mut app, 5);
    about(state(&app, hinge).angle, 0.0, 0.01);
    near(at(&app, door), Vec3::X * 4.0, 0.001);
}

#[test]
fn a_rope_parts_without_an_error_where_a_link_is_destroyed_or_deactivated() {
    for destroys in [true, false] {
        let mut app = strict();
        let links = chain(&mut app, Vec3::NEG_Y, &[1.0; 4]);
        run(&mut app, 70);
        assert!(app.world().is_sleeping(links[3].0));
        if destroys {
            app.world_mut().destroy(links[1].0);
        } else {
            app.world_mut().set_active(links[1].0, false).unwrap();
        }
        run(&mut app, 40);
        near(at(&app, links[0].0), Vec3::Y * -0.125, 0.01);
        assert!(at(&app, links[2].0).y < -2.0);
        about(at(&app, links[2].0).distance(at(&app, links[3].0)), 0.25, 0.01);

        edit::<BallJoint>(&mut app, links[2].0).connected_body = links[0].0.into();
        run(&mut app, 10);
        about(app.world().velocity(links[3].0).y, 0.0, 0.3);
    }
}

#[test]
fn a_connected_anchor_pulls_the_anchors_together_in_the_scaled_space_of_a_part() {
    let mut app = strict();
    let crane = place(
        &mut app,
        "Crane",
        Vec3::Y * 5.0,
        Rigidbody { body_type: BodyType::Kinematic, ..Default::default() },
    );
    transform(&mut app, crane).local_scale = Vec3::new(-2.0, 1.0, 1.0);
    let jib = child(&mut app, crane, Vec3::X, BoxCollider::default());
    let cargo = cube(&mut app, Vec3::new(-3.8, 4.0, 0.0));
    add(
        &mut app,
        cargo,
        joined!(FixedJoint, jib, anchor: Vec3::Y * 0.5, connected_anchor: Some(Vec3::X)),
    );
    run(&mut app, 10);
    near(at(&app, cargo), Vec3::new(-4.0, 4.5, 0.0), 0.005);
}

#[test]
fn bodies_that_start_asleep_are_not_woken_by_their_joints() {
    let mut app = strict();
    let links = chain(&mut app, Vec3::X, &[1.0; 3]);
    links.iter().for_each(|it| edit::<Rigidbody>(&mut app, it.0).start_asleep = true);
    run(&mut app, 10);
    assert_eq!(at(&app, links[2].0).y, 0.0);
    app.world_mut().wake_body(links[0].0).unwrap();
    run(&mut app, 10);
    assert!(at(&app, links[2].0).y < -0.1);
}

#[test]
fn joints_outlast_the_rebuild_after_a_peak() {
    let mut app = strict();
    let links = chain(&mut app, Vec3::NEG_Y, &[1.0; 3]);
    let crowd = Vec::from_iter(
        (1..600)
            .map(|it| place(&mut app, "Wall", Vec3::X * 2.0 * it as f32, BoxCollider::default())),
    );
    run(&mut app, 2);
    crowd.into_iter().for_each(|it| app.world_mut().destroy(it));
    run(&mut app, 20);
    near(at(&app, links[2].0), Vec3::Y * -0.625, 0.005);
    near(state(&app, links[0].1).force, Vec3::Y * 3.0 * G, 0.1);
}

#[test]
fn what_a_character_carries_is_not_in_its_way() {
    let mut app = strict();
    let hero = place(
        &mut app,
        "Hero",
        Vec3::ZERO,
        CharacterController { push_mass: 0.0, ..Default::default() },
    );
    let cargo = cube(&mut app, Vec3::X);
    add(&mut app, cargo, joined!(FixedJoint, hero));
    run(&mut app, 1);
    near(app.world_mut().move_character(hero, Vec3::X).unwrap().displacement, Vec3::X, 1e-4);
}

#[state]
struct Menu {}

#[test]
fn a_chain_swings_alike_after_a_menu_and_in_each_play() {
    let mut app = App::builder().mode(Mode::Edit).strict().build().unwrap();
    let level = app.world_mut().create_scene("Level");
    app.world_mut().set_active_scene(level).unwrap();
    let links = chain(&mut app, Vec3::X, &[1.0; 3]);
    let [straight, interrupted] = [false, true].map(|interrupts| {
        run(&mut app, 2);
        assert_eq!(app.world().joint_state(links[2].1), None);
        app.world_mut().set_mode(Mode::Play);
        run(&mut app, 10);
        if interrupts {
            app.world_mut().push_state(Menu::default());
            run(&mut app, 10);
            app.world_mut().pop_state();
        }
        run(&mut app, 10);
        let end = (at(&app, links[2].0), state(&app, links[2].1));
        app.world_mut().set_mode(Mode::Edit);
        end
    });
    assert!(straight.0.y < -0.3);
    assert_eq!(straight, interrupted);
}

#[test]
fn a_link_that_is_destroyed_before_its_joints_form_is_no_mistake() {
    for (is_immediate, loads) in [(false, false), (true, false), (false, true), (true, true)] {
        let mut app = strict();
        let links = chain(&mut app, Vec3::NEG_Y, &[1.0; 3]);
        if is_immediate {
            app.world_mut().destroy_immediate(links[1].0).unwrap();
        } else {
            app.world_mut().destroy(links[1].0);
        }
        for _ in 0..2 {
            if loads {
                let bytes = app.save_to_bytes().unwrap();
                app.load_from_bytes(&bytes, Default::default()).unwrap();
            }
            run(&mut app, 15);
        }
        assert!(at(&app, links[0].0).y > -0.2 && at(&app, links[2].0).y < -1.5);
    }
}
