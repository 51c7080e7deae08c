//! Kinematic bodies and their riders, whatever moves them and at any frame rate.

use ignifx::ContactPhase::Enter;
use ignifx::prelude::*;
use ignifx_tests::{DT, run};

use crate::fixture::*;

/// Which callback makes a move.
#[derive(Clone, Copy, Debug, Default, PartialEq, Capture)]
pub enum By {
    #[default]
    FixedUpdate,
    Update,
    LateUpdate,
    Coroutine,
    CoroutineAfterStep,
}

pub const ALL: [By; 5] =
    [By::FixedUpdate, By::Update, By::LateUpdate, By::Coroutine, By::CoroutineAfterStep];

/// Goes at `velocity` and `spin` while `gear` is 1, or walks so if it is a character.
#[script]
pub struct Motor {
    pub by: By,
    pub velocity: Vec3,
    pub spin: f32,
    pub gear: f32,
}

#[script]
impl Motor {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, self.cruise());
    }

    coroutine!(
        fn cruise(&mut self, cx: &mut Ctx) {
            loop {
                if self.by == By::CoroutineAfterStep {
                    yield wait_fixed_update();
                    self.go(cx, By::CoroutineAfterStep, DT);
                } else {
                    yield wait_next_frame();
                    let dt = cx.time().delta_time();
                    self.go(cx, By::Coroutine, dt);
                }
            }
        }
    );

    fn fixed_update(&mut self, cx: &mut Ctx, dt: f32) {
        self.go(cx, By::FixedUpdate, dt);
    }

    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        self.go(cx, By::Update, dt);
    }

    fn late_update(&mut self, cx: &mut Ctx, dt: f32) {
        self.go(cx, By::LateUpdate, dt);
    }
}

impl Motor {
    pub fn new(by: By, velocity: Vec3) -> Self {
        Self { by, velocity, spin: 0.0, gear: 1.0 }
    }

    fn go(&self, cx: &mut Ctx, by: By, dt: f32) {
        let (entity, dt) = (cx.entity(), dt * self.gear);
        if by != self.by {
        } else if cx.world().get::<CharacterController>(entity).is_some() {
            cx.move_character(self.velocity * dt).unwrap();
        } else {
            let mut pose = cx.world_mut().pose_mut(entity).unwrap();
            pose.translate_world(self.velocity * dt);
            if self.spin != 0.0 {
                pose.rotate_world(Vec3::Y * self.spin * dt);
            }
        }
    }
}

/// Frame lengths that repeat, and a time scale.
pub type Pace = (&'static [f32], f32);

const UNEVEN: &[f32] = &[0.011, 0.034, 0.006, 0.021, 0.047, 0.016, 0.004];
pub const PACES: [Pace; 7] = [
    (&[1.0 / 20.0], 1.0),
    (&[1.0 / 30.0], 1.0),
    (&[1.0 / 144.0], 1.0),
    (&[1.0 / 240.0], 1.0),
    (UNEVEN, 1.0),
    (&[DT], 1.5),
    (&[1.0 / 20.0], 0.25),
];

/// Runs for `seconds` of the game's time, and calls `check` after each frame.
pub fn play(app: &mut App, (frames, scale): Pace, seconds: f64, mut check: impl FnMut(&mut App)) {
    app.time_mut().set_time_scale(scale).unwrap();
    let end = app.time().time() + seconds;
    while app.time().time() < end {
        app.step(frames[app.time().frame_count() as usize % frames.len()]).unwrap();
        check(app);
    }
}

/// A kinematic slab whose top is at 0.
pub fn platform(app: &mut App) -> Entity {
    let platform = with_body(app, "Platform", Vec3::Y * -0.5, cuboid(8.0, 1.0, 8.0));
    edit::<Rigidbody>(app, platform).body_type = BodyType::Kinematic;
    platform
}

pub fn hero(app: &mut App, by: By, feet: Vec3) -> Entity {
    let hero = place(app, "Hero", feet + Vec3::Y * 0.95, CharacterController::default());
    app.world_mut().add(hero, Motor::new(by, Vec3::Y * -2.0)).unwrap();
    hero
}

/// Where the rider is drawn, in the space in which the platform is drawn.
pub fn seat(app: &App, rider: Entity, platform: Entity) -> Vec3 {
    let [rider, platform] = [rider, platform].map(|it| app.world().drawn_pose(it).unwrap());
    platform.inverse_transform_point(rider.position())
}

#[track_caller]
pub fn stays(app: &mut App, pace: Pace, seconds: f64, riders: &[Entity], on: Entity, within: f32) {
    let seats = Vec::from_iter(riders.iter().map(|&it| seat(app, it, on)));
    let mut worst = vec![0.0_f32; riders.len()];
    play(app, pace, seconds, |app| {
        for ((&rider, start), worst) in riders.iter().zip(&seats).zip(&mut worst) {
            *worst = worst.max(seat(app, rider, on).distance(*start));
        }
    });
    let by = app.world().get::<Motor>(on).map(|it| it.by);
    assert!(worst.iter().all(|&it| it < within), "{worst:?} m at {pace:?}, by {by:?}");
}

#[test]
fn a_crate_rides_a_tweened_platform_at_any_pace() {
    for pace in PACES {
        let mut app = strict();
        let (platform, cargo) = (platform(&mut app), cube(&mut app, Vec3::Y * 0.5));
        let slide = tween!(Transform.local_position.x => 20.0, 10.0).on(platform);
        app.world_mut().tween(slide).unwrap();
        // Friction takes 0.4 s to bring it up to speed.
        play(&mut app, pace, 0.8, |_| {});
        near(seat(&app, cargo, platform), Vec3::new(-0.4, 1.0, 0.0), 0.12);
        stays(&mut app, pace, 2.0, &[cargo], platform, 0.005);
        play(&mut app, pace, 0.3, |app| near(app.world().velocity(platform), Vec3::X * 2.0, 0.01));
    }
}

#[test]
fn crates_and_characters_are_drawn_steady_whatever_moves_them_and_their_platform() {
    for (index, by) in ALL.into_iter().enumerate() {
        for pace in [PACES[index % 2], PACES[2 + index % 2], PACES[4]] {
            let mut app = strict();
            let platform = platform(&mut app);
            let velocity = Vec3::new(0.5, [1.0, -1.0][index % 2], 0.0);
            app.world_mut().add(platform, Motor::new(by, velocity)).unwrap();
            let riders = [
                cube(&mut app, Vec3::Y * 0.5),
                cube(&mut app, Vec3::Y * 1.5),
                hero(&mut app, By::FixedUpdate, Vec3::X * 2.0),
                hero(&mut app, By::Update, Vec3::X * -2.0),
                hero(&mut app, By::FixedUpdate, Vec3::Y * 2.0),
            ];
            edit::<Motor>(&mut app, platform).gear = 0.0;
            run(&mut app, 5);
            edit::<Motor>(&mut app, platform).gear = 1.0;
            let heard = Heard::by(&mut app, riders[3]);
            play(&mut app, pace, 1.2, |_| {});
            heard.take();
            stays(&mut app, pace, 0.6, &riders, platform, 0.004);
            assert!((seat(&app, riders[0], platform).y - 1.0).abs() < 0.005);
            assert_eq!(heard.phases(), [], "{by:?} {pace:?}");
            for moving in [platform].iter().chain(&riders) {
                near(app.world().velocity(*moving), velocity, 0.06);
            }
            if by == By::Update {
                let drawn = app.world().drawn_pose(platform).unwrap();
                assert_eq!(drawn.position(), at(&app, platform));
            }
        }
    }
}

#[test]
fn riders_go_round_with_a_platform_whose_parent_turns() {
    for (by, pace) in [(By::Update, PACES[0]), (By::Update, PACES[4]), (By::FixedUpdate, PACES[2])]
    {
        let mut app = strict();
        let platform = platform(&mut app);
        let hub =
            place(&mut app, "Hub", Vec3::X, Motor { spin: 30.0, ..Motor::new(by, Vec3::ZERO) });
        app.world_mut().set_parent(platform, Some(hub)).unwrap();
        let riders = [
            cube(&mut app, Vec3::new(0.0, 0.5, 2.0)),
            hero(&mut app, By::FixedUpdate, Vec3::X * 3.0),
            hero(&mut app, By::Update, Vec3::X * -2.0),
        ];
        play(&mut app, pace, 0.6, |_| {});
        let turn = |app: &App| {
            let facing = |it| app.world().drawn_pose(it).unwrap().forward();
            riders.map(|it| facing(it).angle_between(facing(platform)).to_degrees())
        };
        let before = Vec3::from(turn(&app));
        stays(&mut app, pace, 1.5, &riders, platform, 0.02);
        near(turn(&app).into(), before, 0.5);
        near(app.world().angular_velocity(platform), Vec3::Y * 30.0, 0.7);
    }
}

#[test]
fn a_hitch_throws_no_rider() {
    for velocity in [Vec3::Y, Vec3::NEG_Y, Vec3::X * 2.0] {
        for pace in [(&[DT][..], 1.0), PACES[2]] {
            let mut app = strict();
            let (platform, cargo) = (platform(&mut app), cube(&mut app, Vec3::Y * 0.5));
            app.world_mut().add(platform, Motor::new(By::Update, velocity)).unwrap();
            play(&mut app, pace, 1.0, |_| {});
            let start = seat(&app, cargo, platform);
            stays(&mut app, (&[0.1], 1.0), 0.05, &[cargo], platform, 0.002);
            near(app.world().velocity(cargo), velocity, 0.01);
            stays(&mut app, pace, 0.5, &[cargo], platform, 0.002);
            near(seat(&app, cargo, platform), start, 0.002);
        }
    }
}

#[test]
fn a_stop_or_a_reversal_treats_a_rider_alike_even_in_a_hitch() {
    for gear in [0.0, -1.0] {
        let slide = |by, pace: Pace, frame| {
            let mut app = strict();
            let (platform, cargo) = (platform(&mut app), cube(&mut app, Vec3::Y * 0.5));
            app.world_mut().add(platform, Motor::new(by, Vec3::X)).unwrap();
            play(&mut app, pace, 0.6, |_| {});
            let before = seat(&app, cargo, platform);
            edit::<Motor>(&mut app, platform).gear = gear;
            app.step(frame).unwrap();
            play(&mut app, pace, 0.8, |_| {});
            seat(&app, cargo, platform) - before
        };
        let expected = slide(By::FixedUpdate, (&[DT], 1.0), DT);
        assert!(expected.x > 0.08);
        for (pace, frame) in [(PACES[0], 0.05), (PACES[2], 0.007), ((&[DT], 1.0), 0.1)] {
            near(slide(By::Update, pace, frame), expected, 0.025);
        }
    }
}

#[test]
fn a_body_that_stops_short_of_another_never_touches_it() {
    let hitching: Pace =
        (&[DT, DT, DT, DT, DT, DT, DT, DT, DT, DT, DT, DT, DT, DT, DT, DT, 0.1], 1.0);
    for pace in PACES.into_iter().chain([hitching]) {
        let mut app = weightless();
        let (pusher, ball) = (cube(&mut app, Vec3::ZERO), ball(&mut app, Vec3::X * 2.05));
        edit::<Rigidbody>(&mut app, pusher).body_type = BodyType::Kinematic;
        let jab = tween!(Transform.local_position.x => 1.0, 0.26).on(pusher);
        app.world_mut().tween(jab).unwrap();
        play(&mut app, pace, 0.6, |_| {});
        assert_eq!(at(&app, ball), Vec3::X * 2.05, "{pace:?}");
        assert_eq!(app.world().velocity(pusher), Vec3::ZERO);
    }
}

#[test]
fn a_blow_has_the_true_velocity() {
    for pace in PACES {
        let mut app = weightless();
        let (pusher, ball) = (cube(&mut app, Vec3::ZERO), ball(&mut app, Vec3::X * 2.0));
        edit::<Rigidbody>(&mut app, pusher).body_type = BodyType::Kinematic;
        app.world_mut().add(pusher, Motor::new(By::Update, Vec3::X * 2.0)).unwrap();
        let heard = Heard::by(&mut app, ball);
        play(&mut app, pace, 0.8, |_| {});
        let (Enter, contact) = heard.edges()[0] else { panic!("no enter") };
        near(contact.relative_velocity, Vec3::X * 2.0, 0.05);
        near(app.world().velocity(ball), Vec3::X * 2.0, 0.1);
    }
}

#[test]
fn a_platform_that_moves_in_a_pause_takes_its_riders_along_at_no_speed() {
    let mut app = strict();
    let platform = platform(&mut app);
    let riders = [cube(&mut app, Vec3::Y * 0.5), hero(&mut app, By::FixedUpdate, Vec3::X * 2.0)];
    run(&mut app, 60);
    app.pause();
    let rise = tween!(Transform.local_position => Vec3::new(2.0, 2.5, 0.0), 0.5).on(platform);
    app.world_mut().tween(rise.update_when_paused()).unwrap();
    let seats = riders.map(|it| seat(&app, it, platform));
    for frame in 0..70 {
        if frame == 40 {
            app.resume();
        }
        run(&mut app, 1);
        (0..2).for_each(|it| near(seat(&app, riders[it], platform), seats[it], 0.003));
        near(app.world().velocity(riders[0]), Vec3::ZERO, 0.02);
    }
    near(at(&app, riders[0]), Vec3::new(2.0, 3.5, 0.0), 0.01);
}

#[test]
fn a_crate_on_the_floor_is_not_drawn_with_a_lift_that_brushes_it() {
    let mut app = strict();
    floor(&mut app);
    let cargo = cube(&mut app, Vec3::Y * 0.5);
    let lift = with_body(&mut app, "Lift", Vec3::X * 1.005, cuboid(1.0, 8.0, 1.0));
    edit::<Rigidbody>(&mut app, lift).body_type = BodyType::Kinematic;
    app.world_mut().add(lift, Motor::new(By::Update, Vec3::Y * 2.0)).unwrap();
    play(&mut app, PACES[0], 1.0, |app| {
        near(app.world().drawn_pose(cargo).unwrap().position(), Vec3::Y * 0.5, 0.005);
    });
}

#[test]
fn a_ride_goes_on_exactly_from_a_save_or_a_snapshot() {
    let game = || App::builder().strict().build().unwrap();
    let mut app = game();
    let platform = platform(&mut app);
    app.world_mut()
        .add(platform, Motor { spin: 20.0, ..Motor::new(By::Update, Vec3::ONE) })
        .unwrap();
    let riders = [cube(&mut app, Vec3::Y * 0.5), hero(&mut app, By::FixedUpdate, Vec3::X * 2.0)];
    play(&mut app, PACES[4], 0.5, |_| {});
    let world = app.world_mut();
    world.add_force(riders[0], Vec3::X).unwrap();
    world.set_active(riders[1], false).unwrap();
    world.set_active(riders[1], true).unwrap();
    let (save, snapshot) = (app.save_to_bytes().unwrap(), app.snapshot().unwrap());
    let go_on = |app: &mut App| {
        let mut seen = vec![seat(app, riders[0], platform)];
        play(app, PACES[4], 0.3, |app| seen.extend(riders.map(|it| seat(app, it, platform))));
        (seen, app.state_hash().unwrap())
    };
    let expected = go_on(&mut app);
    app.restore(&snapshot).unwrap();
    assert_eq!(go_on(&mut app), expected);
    let mut other = game();
    other.load_from_bytes(&save, Default::default()).unwrap();
    assert_eq!(go_on(&mut other), expected);
}

#[test]
fn a_crate_sleeps_on_a_turned_platform_at_rest_and_wakes_when_that_moves() {
    let mut app = strict();
    let (platform, cargo) = (platform(&mut app), cube(&mut app, Vec3::new(10.0, 0.5, 0.0)));
    let turn = Quat::from_rotation_y(2.0);
    app.world_mut().teleport_with_rotation(platform, Vec3::new(10.0, -0.5, 0.0), turn).unwrap();
    run(&mut app, 90);
    assert!(app.world().is_sleeping(cargo));
    app.world_mut().add(platform, Motor::new(By::Update, Vec3::X * 0.05)).unwrap();
    run(&mut app, 121);
    near(at(&app, cargo), Vec3::new(10.1, 0.5, 0.0), 0.003);
}

#[test]
fn a_crate_keeps_its_seat_on_a_swinging_platform_through_random_frames_and_hitches() {
    let mut app = App::builder().seed(7).strict().build().unwrap();
    let (platform, cargo) = (platform(&mut app), cube(&mut app, Vec3::Y * 0.5));
    let swing = tween!(Transform.local_position => Vec3::new(2.0, 1.5, 0.0), 2.0).on(platform);
    app.world_mut().tween(swing.ease(Ease::SineInOut).forever().yoyo()).unwrap();
    while app.time().time() < 8.0 {
        let [hitch, length] = [(); 2].map(|()| app.world().random().value());
        app.step(if hitch < 0.02 { 0.1 } else { 0.004 + length * 0.046 }).unwrap();
        let seat = seat(&app, cargo, platform);
        assert!(seat.x.abs() < 0.05 && (seat.y - 1.0).abs() < 0.015, "{seat}");
    }
}

#[state]
struct Pause;

#[state]
impl Pause {}

#[test]
fn a_rider_stays_on_its_lift_under_a_menu_and_through_a_rebuild() {
    let mut app = strict();
    let level = app.world_mut().create_scene("Level");
    app.world_mut().set_active_scene(level).unwrap();
    let platform = platform(&mut app);
    app.world_mut().add(platform, Motor::new(By::Update, Vec3::Y)).unwrap();
    let riders = [cube(&mut app, Vec3::Y * 0.5), hero(&mut app, By::FixedUpdate, Vec3::X * 2.0)];
    play(&mut app, PACES[1], 0.8, |_| {});
    app.world_mut().push_state(Pause);
    stays(&mut app, PACES[1], 0.2, &riders, platform, 0.002);
    app.world_mut().pop_state();
    stays(&mut app, PACES[1], 0.2, &riders, platform, 0.002);

    for at in 0..300 {
        let spark = ball(&mut app, Vec3::new(at as f32 * 2.0, 0.0, 50.0));
        app.world_mut().destroy_in(spark, 0.05);
    }
    stays(&mut app, PACES[1], 0.3, &riders, platform, 0.005);
}

#[test]
fn a_stack_keeps_its_seat_on_a_turntable_that_a_motor_turns() {
    use ignifx::physics::{HingeJoint, Motor as Drive};

    let mut app = strict();
    let table = with_body(&mut app, "Table", Vec3::Y * -0.5, cuboid(8.0, 1.0, 8.0));
    edit::<Rigidbody>(&mut app, table).mass = 50.0;
    let (axis, motor) = (Vec3::Y, Drive::Speed(30.0));
    let hinge = HingeJoint { pin_to_world: true, axis, motor, ..Default::default() };
    app.world_mut().add(table, hinge).unwrap();
    let stack = [0.5, 1.5].map(|y| cube(&mut app, Vec3::new(2.0, y, 0.0)));
    run(&mut app, 60);
    near(app.world().angular_velocity(table), Vec3::Y * 30.0, 0.5);
    stays(&mut app, (&[DT], 1.0), 2.0, &stack, table, 0.03);
}
