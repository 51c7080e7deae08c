//! Characters as a platformer drives them: from a script, at any frame rate, among moving things.

use ignifx::ContactPhase::{Enter, Exit};
use ignifx::prelude::*;
use ignifx_tests::run;

use crate::fixture::*;

type Act = Box<dyn FnMut(&mut Ctx, f32) -> Result>;

/// Calls `act` from `update` if `by_frame`, and otherwise from `fixed_update`.
#[script]
struct Tick {
    by_frame: bool,
    #[init(Box::new(|_, _| Ok(())))]
    act: Act,
}

#[script]
impl Tick {
    fn fixed_update(&mut self, cx: &mut Ctx, dt: f32) -> Result {
        if self.by_frame { Ok(()) } else { (self.act)(cx, dt) }
    }

    fn update(&mut self, cx: &mut Ctx, dt: f32) -> Result {
        if self.by_frame { (self.act)(cx, dt) } else { Ok(()) }
    }
}

/// Whether scripts act by frame, and how many frames there are in a second.
const PACES: [(bool, u32); 3] = [(false, 60), (true, 30), (true, 144)];

fn play(app: &mut App, seconds: u32, rate: u32) {
    (0..seconds * rate).for_each(|_| app.step(1.0 / rate as f32).unwrap());
}

/// A character, placed by its feet, that walks at `steer` and leaves the ground at `jump`.
fn hero(app: &mut App, feet: Vec3, steer: Vec3, jump: f32, by_frame: bool) -> Entity {
    let capsule = CharacterController { center: Vec3::Y * 0.9, ..Default::default() };
    let (hero, mut rise) = (place(app, "Hero", feet, capsule), 0.0);
    let act = Box::new(move |cx: &mut Ctx, dt: f32| {
        rise = if cx.is_grounded() { jump } else { rise } - 9.81 * dt;
        cx.move_character((steer + Vec3::Y * rise) * dt).map(drop)
    });
    app.world_mut().add(hero, Tick { by_frame, act }).unwrap();
    hero
}

fn mover(app: &mut App, start: Vec3, shape: BoxCollider, velocity: Vec3, by_frame: bool) -> Entity {
    let mover = with_body(app, "Mover", start, shape);
    edit::<Rigidbody>(app, mover).body_type = BodyType::Kinematic;
    let act = Box::new(move |cx: &mut Ctx, dt: f32| {
        cx.transform_mut().local_position += velocity * dt;
        Ok(())
    });
    app.world_mut().add(mover, Tick { by_frame, act }).unwrap();
    mover
}

#[test]
fn every_landing_is_reported_however_soon_it_bounces_off() {
    for (by_frame, rate) in PACES {
        let mut app = strict();
        let floor = floor(&mut app);
        let heard = Heard::by(&mut app, floor);
        hero(&mut app, Vec3::Y * 1.3, Vec3::ZERO, 5.0, by_frame);
        play(&mut app, 4, rate);
        let (phases, contacts): (Vec<_>, Vec<_>) = heard.edges().into_iter().unzip();
        assert_eq!(phases, [Enter, Exit].repeat(4), "{rate}");
        for landing in contacts.iter().step_by(2) {
            near(landing.normal, Vec3::NEG_Y, 1e-3);
            near(landing.point, Vec3::ZERO, 1e-3);
            near(landing.relative_velocity, Vec3::Y * -5.0, 0.3);
        }
    }
}

#[test]
fn it_keeps_its_place_on_a_platform_whether_or_not_that_is_its_parent() {
    for (by_frame, rate) in PACES {
        for velocity in [Vec3::X * 2.0, Vec3::Y * 5.0, Vec3::Y * -2.0] {
            for is_child in [false, true] {
                let mut app = strict();
                let deck = cuboid(9.0, 1.0, 9.0);
                let platform = mover(&mut app, Vec3::Y * -0.5, deck, velocity, by_frame);
                let hero = hero(&mut app, Vec3::Y * 0.05, Vec3::ZERO, 0.0, by_frame);
                app.world_mut().set_parent(hero, is_child.then_some(platform)).unwrap();
                play(&mut app, 1, rate);
                let (start, heard) = (at(&app, hero), Heard::by(&mut app, hero));
                play(&mut app, 1, rate);
                near(at(&app, hero) - start, velocity, 0.1);
                assert!((at(&app, hero).y - at(&app, platform).y - 0.55).abs() < 0.01);
                assert_eq!(heard.phases(), [Enter], "{rate} {velocity} {is_child}");
            }
        }
    }
}

#[test]
fn a_platform_does_not_carry_it_through_a_wall() {
    let mut app = strict();
    mover(&mut app, Vec3::Y * -0.5, cuboid(20.0, 1.0, 9.0), Vec3::X * 4.0, false);
    place(&mut app, "Wall", Vec3::X * 2.5, cuboid(1.0, 8.0, 8.0));
    let hero = hero(&mut app, Vec3::Y * 0.05, Vec3::ZERO, 0.0, false);
    run(&mut app, 60);
    near(at(&app, hero), Vec3::new(1.55, 0.05, 0.0), 0.01);
}

#[test]
fn a_kinematic_enemy_that_walks_into_it_touches_it_and_shoves_it() {
    for (by_frame, rate) in PACES {
        let mut app = strict();
        floor(&mut app);
        let (start, shape) = (Vec3::new(2.0, 1.0, 0.0), cuboid(1.0, 2.0, 1.0));
        let enemy = mover(&mut app, start, shape, Vec3::X * -2.0, by_frame);
        let hero = hero(&mut app, Vec3::Y * 0.05, Vec3::ZERO, 0.0, by_frame);
        let heard = Heard::by(&mut app, enemy);
        play(&mut app, 2, rate);
        let [(Enter, contact)] = heard.edges()[..] else { panic!("not one enter at {rate}") };
        near(contact.normal, Vec3::X, 1e-3);
        near(at(&app, hero), Vec3::new(-2.95, 0.05, 0.0), 0.01);
    }
}

#[test]
fn two_that_meet_head_on_stop_each_other() {
    let mut app = strict();
    floor(&mut app);
    let pair = [-1.0, 1.0]
        .map(|side| hero(&mut app, Vec3::new(side, 0.05, 0.0), Vec3::X * -3.0 * side, 0.0, false));
    run(&mut app, 90);
    near(at(&app, pair[0]), Vec3::new(-0.425, 0.05, 0.0), 0.05);
    near(at(&app, pair[1]), Vec3::new(0.425, 0.05, 0.0), 0.05);
}

#[test]
fn one_that_is_put_into_the_floor_comes_out() {
    for depth in [0.0, 0.2, 0.6] {
        let mut app = strict();
        floor(&mut app);
        let hero = hero(&mut app, Vec3::NEG_Y * depth, Vec3::X, 0.0, false);
        run(&mut app, 30);
        near(at(&app, hero), Vec3::new(0.5, 0.05, 0.0), 0.01);
    }
}

#[test]
fn a_move_up_leaves_the_ground_unless_it_follows_a_slope() {
    let mut app = strict();
    let ground = floor(&mut app);
    transform(&mut app, ground).set_local_rotation_2d(20.0);
    let hero = place(&mut app, "Hero", Vec3::Y * 2.0, CharacterController::default());
    let uphill = Vec2::from_angle(20_f32.to_radians()).extend(0.0) * 0.1;
    let moves = [Vec3::Y * -3.0, uphill, Vec3::Y * 0.02];
    let grounded = moves.map(|it| app.world_mut().move_character(hero, it).unwrap().grounded);
    assert_eq!(grounded, [true, true, false]);
}

fn upright(app: &mut App, position: Vec3, shape: impl Component) -> Entity {
    let body = with_body(app, "Upright", position, shape);
    edit::<Rigidbody>(app, body).freeze_rotation = ignifx::physics::Axes::ALL;
    body
}

/// Drives a body along X for some steps, and gives the lowest and highest that it was.
fn drive(app: &mut App, body: Entity, speed: f32, steps: u32) -> (f32, f32) {
    (0..steps).fold((f32::MAX, f32::MIN), |(low, high), _| {
        let velocity = app.world().velocity(body).with_x(speed);
        app.world_mut().set_velocity(body, velocity).unwrap();
        run(app, 1);
        (low.min(at(app, body).y), high.max(at(app, body).y))
    })
}

#[test]
fn an_upright_body_slides_over_the_seams_of_a_tiled_floor_and_stops_at_a_step() {
    for (is_box, speed) in [(true, 2.0), (true, 5.0), (true, 12.0), (false, 5.0), (false, 12.0)] {
        let mut app = strict();
        for tile in 0..12 {
            place(&mut app, "Tile", Vec3::new(tile as f32, -0.5, 0.0), BoxCollider::default());
        }
        place(&mut app, "Step", Vec3::X * 11.0, cuboid(1.0, if is_box { 0.1 } else { 4.0 }, 1.0));
        let body = if is_box {
            upright(&mut app, Vec3::Y, cuboid(1.0, 2.0, 1.0))
        } else {
            upright(&mut app, Vec3::Y, CapsuleCollider::default())
        };
        let (low, high) = drive(&mut app, body, speed, (580.0 / speed) as u32);
        assert!(low > 0.995 && high < 1.005, "{is_box} at {speed}: {low} to {high}");
        assert!(at(&app, body).x > 9.0, "{is_box} at {speed}: {}", at(&app, body));
        drive(&mut app, body, 2.0, 60);
        near(at(&app, body), Vec3::new(10.0, 1.0, 0.0), 0.02);
    }
}

#[test]
fn an_upright_body_lands_on_the_very_edge_of_a_ledge_and_falls_just_beside_it() {
    for (x, lands) in [(0.95, true), (1.005, false)] {
        let mut app = strict();
        place(&mut app, "Ledge", Vec3::Y * -0.5, BoxCollider::default());
        let body = upright(&mut app, Vec3::new(x, 1.5, 0.0), BoxCollider::default());
        run(&mut app, 90);
        assert_eq!((at(&app, body).y - 0.5).abs() < 0.01, lands, "{}", at(&app, body));
    }
}
