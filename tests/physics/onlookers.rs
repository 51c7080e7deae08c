//! Looking at a game does not change it.

use ignifx::prelude::*;
use ignifx_tests::seeded;
use proptest::prelude::*;

use crate::fixture::*;
use crate::kinematic::{By, Motor, hero, platform};

#[derive(Clone, Copy, Debug)]
enum Act {
    Replace,
    Move,
    Nudge,
    Teleport,
    Push,
    Resize,
    Spoil,
    ToggleActive,
    ToggleCollider,
    ToggleBody,
    Retype(BodyType),
    Adopt,
    Orphan,
    Cover,
    Uncover,
    /// A query that both games make, and whose answer is compared.
    Ask,
    Wait,
}

#[state]
struct Interlude;

#[state]
impl Interlude {}

/// An act, on which body, with a place, and what the onlooker does after it.
type Turn = (Act, usize, Vec3, u8);

fn turns() -> impl Strategy<Value = Vec<Turn>> {
    use Act::*;
    let mut acts = vec![Replace, Move, Move, Nudge, Nudge, Teleport, Push, Resize, Spoil, Adopt];
    acts.extend([ToggleActive, ToggleCollider, ToggleBody, Orphan, Cover, Uncover, Uncover]);
    acts.extend([BodyType::Dynamic, BodyType::Kinematic, BodyType::Static].map(Retype));
    acts.extend([Ask; 4].into_iter().chain([Wait; 7]));
    let spot = (-1.5..1.5_f32, 0.3..2.0_f32, -1.5..1.5_f32).prop_map(Vec3::from);
    prop::collection::vec((prop::sample::select(acts), 0..4_usize, spot, 0..12_u8), 30..70)
}

fn look(world: &mut World, spot: Vec3, how: u8) -> String {
    let (all, above) = (Filter::default().with_triggers(), spot + Vec3::Y * 9.0);
    match how % 4 {
        0 => format!("{:?}", world.raycast(above, Vec3::NEG_Y, 20.0, all)),
        1 => format!("{:?}", world.raycast_all(above, Vec3::NEG_Y, 20.0, all)),
        2 => format!("{:?}", world.overlap(Volume::sphere(spot, 0.7), all)),
        _ => format!("{:?}", world.shape_cast(Volume::sphere(above, 0.4), Vec3::NEG_Y, 20.0, all)),
    }
}

/// Counts touches where the state hash sees them, and looks about from inside the frame.
#[script]
struct Witness {
    record: Vec<(u8, Entity, Vec3)>,
    #[transient]
    is_curious: bool,
}

#[script]
impl Witness {
    fn fixed_update(&mut self, cx: &mut Ctx) {
        self.update(cx);
    }

    fn update(&mut self, cx: &mut Ctx) {
        if self.is_curious {
            let spot = cx.position();
            look(cx.world_mut(), spot, self.record.len() as u8);
        }
    }

    fn on_collision_enter(&mut self, cx: &mut Ctx, contact: &Contact) {
        self.record.push((0, contact.other, contact.relative_velocity));
        self.update(cx);
    }

    fn on_collision_exit(&mut self, contact: &Contact) {
        self.record.push((1, contact.other, contact.point));
    }

    fn on_trigger_enter(&mut self, contact: &Contact) {
        self.record.push((2, contact.other, contact.point));
    }

    fn on_trigger_exit(&mut self, contact: &Contact) {
        self.record.push((3, contact.other, contact.point));
    }
}

/// Everything that the game showed, in digits that tell any two floats apart.
fn play(turns: &[Turn], is_curious: bool) -> Vec<String> {
    let mut app = App::builder().on_error(|_| {}).build().unwrap();
    let witness = || Witness { record: Vec::new(), is_curious };
    let mut slots = [0.5, 1.5, 2.5, 3.5].map(|y| cube(&mut app, Vec3::Y * y));
    let level = app.world_mut().create_scene("Level");
    app.world_mut().set_active_scene(level).unwrap();
    let (platform, zone) = (platform(&mut app), zone(&mut app, Vec3::Y));
    app.world_mut().add(platform, Motor::new(By::Update, Vec3::new(0.3, 0.1, 0.0))).unwrap();
    let hero = hero(&mut app, By::FixedUpdate, Vec3::X * 2.0);
    for entity in slots.into_iter().chain([zone, hero]) {
        app.world_mut().add(entity, witness()).unwrap();
    }

    let mut seen = Vec::new();
    let ending = [(Act::Wait, 0, Vec3::ONE, 0); 4];
    for &(act, slot, spot, how) in turns.iter().chain(&ending) {
        let (entity, world) = (slots[slot], app.world_mut());
        let (collider, body) = (world.find::<BoxCollider>(entity), world.find::<Rigidbody>(entity));
        // Many acts do not apply to the entity as it is by now, and are refused.
        match act {
            Act::Replace => {
                world.destroy(entity);
                slots[slot] = cube(&mut app, spot);
                app.world_mut().add(slots[slot], witness()).unwrap();
            }
            Act::Move => _ = world.pose_mut(entity).map(|mut it| it.set_position(spot)),
            Act::Nudge => _ = world.pose_mut(entity).map(|mut it| it.translate_world(spot * 0.1)),
            Act::Teleport => _ = world.teleport(entity, spot),
            Act::Push => _ = world.add_force(entity, spot * 90.0),
            Act::Resize => _ = world.get_mut::<BoxCollider>(entity).map(|it| it.size.x = spot.y),
            Act::Spoil => _ = world.get_mut::<Rigidbody>(entity).map(|it| it.mass = 1.0 - it.mass),
            Act::ToggleActive => _ = world.set_active(entity, !world.is_active(entity)),
            Act::ToggleCollider => {
                _ = collider.map(|it| world.set_enabled(it, !world.is_enabled(it)))
            }
            Act::ToggleBody => _ = body.map(|it| world.set_enabled(it, !world.is_enabled(it))),
            Act::Retype(to) => _ = world.get_mut::<Rigidbody>(entity).map(|it| it.body_type = to),
            Act::Adopt => _ = world.set_parent(entity, Some(slots[(slot + 1) % 4])),
            Act::Orphan => _ = world.set_parent(entity, None),
            Act::Cover => world.push_state(Interlude),
            Act::Uncover if world.state_depth() > 0 => world.pop_state(),
            Act::Uncover => {}
            Act::Ask => seen.push(look(world, spot, how)),
            Act::Wait => {
                app.step(spot.y * 0.025).unwrap();
                let world = app.world();
                let motion = slots.map(|it| (world.transform(it), world.velocity(it)));
                seen.push(format!("{motion:?}"));
            }
        }
        match how {
            _ if !is_curious => {}
            0..8 => _ = look(app.world_mut(), spot.with_x(spot.z), how),
            8 => _ = app.snapshot().unwrap(),
            _ => {}
        }
    }
    seen.push(format!("{:?}", app.state_hash().unwrap()));
    seen
}

proptest! {
    #![proptest_config(seeded(32))]

    #[test]
    fn a_game_is_the_same_bit_for_bit_with_and_without_queries(turns in turns()) {
        for (watched, plain) in play(&turns, true).into_iter().zip(play(&turns, false)) {
            prop_assert_eq!(watched, plain);
        }
    }
}
