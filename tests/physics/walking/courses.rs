//! Generated courses. What should happen is known from how each is built.

use ignifx::prelude::*;
use ignifx_tests::seeded;
use proptest::prelude::*;

use super::level::*;
use super::walker::*;
use crate::fixture::*;

/// Each is within the character's limits. Fractions are of those.
#[derive(Clone, Copy, Debug)]
enum Section {
    Tiles { length: f32 },
    Stairs { count: u32, fraction: f32, tread: f32 },
    Slope { fraction: f32, length: f32 },
    Doorway { spare: Vec2, sill: f32 },
    Platform { drift: f32 },
}

/// Each is beyond them, and taller than a jump and a step.
#[derive(Clone, Copy, Debug)]
enum Barrier {
    Stack { height: f32, setback: f32 },
    Cliff { excess: f32 },
    Doorway { is_narrow: bool },
}

fn sections() -> impl Strategy<Value = Vec<Section>> {
    let fraction = || prop_oneof![Just(1.0), Just(-1.0), -1.0..1.0_f32];
    let section = prop_oneof![
        (0.2..0.6_f32).prop_map(|length| Section::Tiles { length }),
        (1..4_u32, fraction(), 0.12..0.5_f32)
            .prop_map(|(count, fraction, tread)| Section::Stairs { count, fraction, tread }),
        (fraction(), 0.5..1.5_f32)
            .prop_map(|(fraction, length)| Section::Slope { fraction, length }),
        ([0.005..0.3_f32, 0.005..0.3], 0.0..1.0_f32)
            .prop_map(|(spare, sill)| Section::Doorway { spare: spare.into(), sill }),
        (-0.2..0.2_f32).prop_map(|drift| Section::Platform { drift }),
    ];
    prop::collection::vec(section, 1..6)
}

fn barrier() -> impl Strategy<Value = Barrier> {
    prop_oneof![
        (0.2..1.0_f32, prop_oneof![Just(0.0), 0.0..0.003_f32])
            .prop_map(|(height, setback)| Barrier::Stack { height, setback }),
        (1.0..25.0_f32).prop_map(|excess| Barrier::Cliff { excess }),
        any::<bool>().prop_map(|is_narrow| Barrier::Doorway { is_narrow }),
    ]
}

fn character() -> impl Strategy<Value = CharacterController> {
    let other = (0.2..0.5_f32, 1.2..2.0_f32, prop_oneof![Just(0.0), 0.0..0.5_f32], 15.0..60.0_f32)
        .prop_map(|(radius, height, step_offset, slope_limit)| CharacterController {
            radius,
            height,
            step_offset,
            slope_limit,
            ..Default::default()
        });
    prop_oneof![Just(CharacterController::default()), other]
}

fn pace() -> impl Strategy<Value = Pace> {
    let rate = prop_oneof![Just(20.0), Just(60.0), Just(240.0), 20.0..240.0_f32];
    (rate, prop_oneof![Just(0.0), Just(2.0), 0.0..30.0_f32])
        .prop_map(|(rate, press)| Pace { rate, press })
}

fn build() -> impl Strategy<Value = Build> {
    prop::sample::select(&BUILDS[..])
}

/// The width and height that it takes, with its skin.
fn room(it: &CharacterController) -> Vec2 {
    Vec2::new(2.0 * it.radius, it.height) + 2.0 * it.skin_width
}

fn lay(
    level: Level,
    section: Section,
    it: &CharacterController,
    platforms: &mut Vec<(Block, f32)>,
) -> Level {
    match section {
        Section::Tiles { length } => level.stairs(2, 0.0, length),
        Section::Stairs { count, fraction, tread } => {
            level.stairs(count, fraction * it.step_offset, tread)
        }
        Section::Slope { fraction, length } => {
            level.slope(fraction * it.slope_limit, length).flat(0.15)
        }
        Section::Doorway { spare, sill } => {
            let (opening, sill) = (room(it) + spare, sill * it.step_offset);
            let porch = level.flat(room(it).x + 0.1).doorway(opening.x, opening.y + sill, 0.2);
            porch.step(sill, 0.2).step(-sill, room(it).x + 0.1)
        }
        Section::Platform { drift } => {
            let mut level = level.flat(0.8);
            platforms.extend(level.blocks.pop().map(|it| (it, drift)));
            level
        }
    }
}

fn bar(level: Level, barrier: Barrier, it: &CharacterController) -> Level {
    match barrier {
        Barrier::Stack { height, setback } => level.stack((3.0 / height) as u32, height, setback),
        Barrier::Cliff { excess } => level.slope(it.slope_limit + excess, 9.0),
        Barrier::Doorway { is_narrow } => {
            let opening =
                room(it) + if is_narrow { Vec2::new(-0.02, 3.0) } else { Vec2::new(0.5, -0.02) };
            level.doorway(opening.x, opening.y, 0.3).flat(1.0)
        }
    }
}

/// How far the capsule is from the nearest block, measured with no help from the engine.
fn clearance(blocks: &[Block], feet: Vec3, it: &CharacterController) -> f32 {
    let low = feet + Vec3::Y * (it.skin_width + it.radius);
    let axis =
        [0.0, 0.25, 0.5, 0.75, 1.0].map(|at| low + Vec3::Y * (it.height - 2.0 * it.radius) * at);
    let near = blocks.iter().filter(|block| block.distance_to(axis[2]) < it.height);
    let distances = near.flat_map(|block| axis.map(|point| block.distance_to(point)));
    distances.fold(f32::MAX, f32::min) - it.radius
}

proptest! {
    #![proptest_config(seeded(48))]

    #[test]
    fn it_gets_through_all_that_it_fits_and_no_further(
        (sections, barrier) in (sections(), barrier()),
        (settings, pace, build) in (character(), pace(), build()),
        speed in prop_oneof![0.3..2.0_f32, 2.0..12.0_f32],
        (heading, far) in (prop_oneof![Just(0.0), 0.0..6.3_f32], prop_oneof![Just(0.0), 0.0..300.0_f32]),
    ) {
        // A slow walker gets a short course.
        let (mut level, mut platforms) = (Level::floor_to(room(&settings).x / 2.0), vec![]);
        for (index, &section) in sections.iter().enumerate() {
            if index == 0 || level.end.x / speed * pace.rate < 150.0 {
                level = lay(level, section, &settings, &mut platforms);
            }
        }
        let level = level.flat(room(&settings).x + 0.1);
        let goal = level.end - Vec2::X * (room(&settings).x / 2.0 + 0.02);
        let level = bar(level, barrier, &settings);

        let mut app = strict();
        let (root, origin) = (level.add_to(&mut app, build), Vec3::new(far, far / 9.0, -far));
        let turn = Quat::from_rotation_y(heading);
        (transform(&mut app, root).local_position, transform(&mut app, root).local_rotation) = (origin, turn);
        let platforms: Vec<_> = platforms.into_iter().map(|(Block { center, size, .. }, drift)| {
            let platform = child(&mut app, root, center, BoxCollider { size, ..Default::default() });
            let body = Rigidbody { body_type: BodyType::Kinematic, ..Default::default() };
            app.world_mut().add(platform, body).unwrap();
            (platform, drift)
        }).collect();

        let mut walker = Walker::with(app, origin, pace, settings.clone());
        let place = |walker: &Walker| turn.inverse() * (walker.feet() - origin);
        let go = |walker: &mut Walker| {
            let back_to_middle = (-place(walker).z * pace.rate).clamp(-0.3, 0.3);
            let velocity = turn * Vec3::new(speed, 0.0, back_to_middle);
            for &(platform, drift) in &platforms {
                let z = drift * walker.app.time().time().sin() as f32;
                transform(&mut walker.app, platform).local_position.z = z;
            }
            let made = if platforms.is_empty() { walker.stride(velocity) } else { walker.frame(velocity) };
            let gap = clearance(&level.blocks, place(walker), &settings);
            assert!(gap > settings.skin_width - 2e-3, "{gap} from a block at {}", place(walker));
            made
        };

        // Over 45° it slows, to 0.7 of its speed at 60°.
        let mut frames_left = (goal.x / speed * pace.rate / 0.7) as u32 + 2;
        while place(&walker).x < goal.x {
            prop_assert!(frames_left > 0, "stuck at {}, short of {goal}", place(&walker));
            frames_left -= 1;
            prop_assert!(go(&mut walker).grounded, "in the air at {}", place(&walker));
        }
        let end = goal.x + room(&settings).x / 2.0 + 0.02;
        for frame in 0..(1.3 * pace.rate).min(120.0) as u32 {
            walker.jumps = frame >= 12;
            go(&mut walker);
            let (feet, most) = (place(&walker), if walker.jumps { JUMP_HEIGHT } else { 0.0 });
            prop_assert!(feet.y < goal.y + most + 2e-3, "{feet} is too high over {goal}");
            prop_assert!(feet.x < end || matches!(barrier, Barrier::Cliff { .. }), "{feet} is past {end}");
        }
    }

    #[test]
    fn among_rubble_it_is_never_inside_anything_nor_higher_than_a_jump_from_its_last_ground(
        rubble in prop::collection::vec(([-2.5..2.5_f32, 0.0..2.5, -2.5..2.5], [0.1..2.0_f32, 0.1..2.0, 0.1..2.0], [-1.0..1.0_f32, -1.0..1.0, -1.0..1.0]), 4..12),
        (settings, pace, build) in (character(), pace(), build()),
        legs in prop::collection::vec((0.0..6.3_f32, 0.5..9.0_f32, any::<bool>()), 8),
    ) {
        let floor = Block::between(Vec3::new(-99.0, -1.0, -99.0), Vec3::new(99.0, 0.0, 99.0));
        let blocks = rubble.into_iter().map(|(center, size, turn)| {
            Block { center: center.into(), size: size.into(), rotation: Quat::from_scaled_axis(turn.into()) }
        });
        let blocks = blocks.filter(|it| clearance(&[*it], Vec3::ZERO, &settings) > 0.1);
        let level = Level { blocks: blocks.chain([floor]).collect(), end: Vec2::ZERO };
        let mut walker = Walker::with(level.build(build), Vec3::ZERO, pace, settings.clone());
        let mut last_ground = 0.0;
        for (heading, speed, jumps) in legs {
            walker.jumps = jumps;
            let inwards = -walker.feet().with_y(0.0) / 3.0;
            let velocity = (Quat::from_rotation_y(heading) * Vec3::X + inwards).normalize() * speed;
            for _ in 0..(pace.rate * 0.4).min(30.0) as u32 {
                let (made, feet) = (walker.stride(velocity), walker.feet());
                let gap = clearance(&level.blocks, feet, &settings);
                prop_assert!(gap > settings.skin_width - 1e-3, "{gap} from a block at {feet}");
                // It may have run up a slope, or rounded an edge, in a move that ended in the air.
                let rounding = room(&settings).x / 2.0 * (1.0 - settings.slope_limit.to_radians().cos());
                let run_up = 2.0 * speed / pace.rate + settings.step_offset.max(rounding);
                prop_assert!(made.grounded || feet.y < last_ground + JUMP_HEIGHT + run_up, "{feet} over {last_ground}");
                last_ground = if made.grounded { feet.y } else { last_ground };
            }
        }
    }
}
