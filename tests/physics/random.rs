//! Random changes to a crowded world.

use std::collections::BTreeSet;

use ignifx::physics::PhysicsSettings;
use ignifx::prelude::*;
use ignifx::{ComponentId, ContactPhase};
use ignifx_tests::{DT, seeded};
use proptest::prelude::*;

use crate::fixture::*;

const SLOTS: usize = 6;

#[derive(Clone, Copy, Debug)]
enum Change {
    Replace { reacts: bool },
    Teleport,
    Push,
    Resize,
    Spoil,
    ToggleActive,
    ToggleCollider,
    ToggleBody,
    ToggleTrigger,
    ToggleLayer,
    ToggleMatrix,
    AddCollider,
    RemoveCollider,
    AddOrRemoveBody,
    AddOrRemoveCharacter,
    Retype(BodyType),
    Reparent(Option<usize>),
    Query,
    Wait(u8),
}

type Move = (Change, usize, Vec3);

fn moves() -> impl Strategy<Value = Vec<Move>> {
    use Change::*;
    let plain = vec![
        Teleport,
        Push,
        Resize,
        Spoil,
        ToggleActive,
        ToggleCollider,
        ToggleBody,
        ToggleTrigger,
        ToggleLayer,
        ToggleMatrix,
        AddCollider,
        RemoveCollider,
        AddOrRemoveBody,
        AddOrRemoveCharacter,
        Query,
        Retype(BodyType::Dynamic),
        Retype(BodyType::Kinematic),
        Retype(BodyType::Static),
    ];
    let change = prop_oneof![
        12 => prop::sample::select(plain),
        2 => any::<bool>().prop_map(|reacts| Replace { reacts }),
        2 => prop::option::of(0..SLOTS).prop_map(Reparent),
        6 => (0..6_u8).prop_map(Wait),
    ];
    let spot = (-1.2..1.2_f32, 0.3..1.5_f32, -1.2..1.2_f32).prop_map(Vec3::from);
    prop::collection::vec((change, 0..SLOTS, spot), 20..80)
}

/// A script's entity, its collider and the other collider.
type Key = (Entity, ComponentId, ComponentId);

struct Game {
    app: App,
    slots: [Entity; SLOTS],
    heard: Heard,
    /// The touches that have had their enter.
    open: BTreeSet<Key>,
    /// Those of them that may have ended unheard.
    excused: BTreeSet<Key>,
    history: Vec<String>,
}

impl Game {
    fn play(moves: &[Move]) -> Self {
        let only_spoilt = |failure: &ignifx::Failure| failure.error.code().number() == 2602;
        let unexpected = ignifx_tests::Log::default();
        let log = unexpected.clone();
        let builder =
            App::builder().on_error(move |it| _ = (!only_spoilt(it)).then(|| log.push(it)));
        let (mut app, heard) = (builder.build().unwrap(), Heard::default());
        let fixed = [floor(&mut app), zone(&mut app, Vec3::Y)];
        let slots = std::array::from_fn(|it| cube(&mut app, Vec3::new(it as f32 - 2.5, 0.5, 0.0)));
        for entity in fixed.into_iter().chain(slots) {
            app.world_mut().add(entity, heard.ear()).unwrap();
        }
        let (open, excused) = Default::default();
        let mut game = Self { app, slots, heard, open, excused, history: Vec::new() };
        game.step(1.0);
        moves.iter().for_each(|&step| game.make(step));
        assert_eq!(unexpected.take(), [""; 0]);
        game
    }

    fn make(&mut self, (change, slot, spot): Move) {
        let entity = self.slots[slot];
        let world = self.app.world_mut();
        let (collider, body) = (world.find::<BoxCollider>(entity), world.find::<Rigidbody>(entity));
        // Many changes do not apply to the entity as it is by now, and are refused.
        match change {
            Change::Wait(halves) => self.step(f32::from(halves) / 2.0),
            Change::Replace { reacts } => {
                world.destroy(entity);
                self.slots[slot] = cube(&mut self.app, spot);
                let ear = self.heard.ear().on_enter(move |cx, contact| {
                    if reacts {
                        cx.destroy_component(contact.other_collider);
                        cx.overlap(Volume::sphere(spot, 1.0), Filter::default()).unwrap();
                    }
                });
                self.app.world_mut().add(self.slots[slot], ear).unwrap();
            }
            Change::Teleport => _ = world.pose_mut(entity).map(|mut it| it.set_position(spot)),
            Change::Push => {
                _ = world.add_impulse(entity, spot * 4.0);
                _ = world.move_character(entity, -spot);
            }
            Change::Resize => {
                _ = world.transform_mut(entity).map(|it| it.local_scale = spot.abs() + 0.5)
            }
            Change::Spoil => {
                _ = world.get_mut::<Rigidbody>(entity).map(|it| it.mass = 1.0 - it.mass)
            }
            Change::ToggleActive => _ = world.set_active(entity, !world.is_active(entity)),
            Change::ToggleCollider => {
                _ = collider.map(|it| world.set_enabled(it, !world.is_enabled(it)))
            }
            Change::ToggleBody => _ = body.map(|it| world.set_enabled(it, !world.is_enabled(it))),
            Change::ToggleTrigger => {
                _ = world.get_mut::<BoxCollider>(entity).map(|it| it.is_trigger ^= true)
            }
            Change::ToggleLayer => {
                _ = world.layer(entity).map(|it| world.set_layer(entity, 1 - it))
            }
            Change::ToggleMatrix => {
                let settings = world.resource_mut::<PhysicsSettings>();
                settings.set_layers_collide(0, 1, !settings.layers_collide(0, 1));
            }
            Change::AddCollider => {
                _ = world.add(entity, SphereCollider { center: spot, ..Default::default() })
            }
            Change::RemoveCollider => _ = world.remove::<BoxCollider>(entity),
            Change::AddOrRemoveBody => add_or_remove::<Rigidbody>(world, entity),
            Change::AddOrRemoveCharacter => add_or_remove::<CharacterController>(world, entity),
            Change::Retype(to) => {
                _ = world.get_mut::<Rigidbody>(entity).map(|it| it.body_type = to)
            }
            Change::Reparent(parent) => {
                _ = world.set_parent(entity, parent.map(|it| self.slots[it]))
            }
            Change::Query => {
                let hits =
                    world.raycast_all(spot + Vec3::Y * 9.0, Vec3::NEG_Y, 20.0, Filter::default());
                self.history.push(format!("{hits:?}"));
            }
        }
    }

    fn step(&mut self, steps: f32) {
        // A script that is not live hears nothing, so what it was in may end unheard.
        let world = self.app.world();
        let is_live = |entity| world.find::<Ear>(entity).is_some_and(|ear| world.is_live(ear));
        let deaf: Vec<_> = self.open.iter().copied().filter(|it| !is_live(it.0)).collect();
        self.excused.extend(deaf);
        self.app.step(steps * DT).unwrap();

        for (phase, contact) in self.heard.take() {
            let key = (contact.entity, contact.collider, contact.other_collider);
            let was_excused = self.excused.remove(&key);
            let expected = match phase {
                ContactPhase::Enter => self.open.insert(key) || was_excused,
                ContactPhase::Stay => self.open.contains(&key),
                ContactPhase::Exit => self.open.remove(&key),
            };
            assert!(expected, "{phase:?} out of turn: {contact:?}");
            assert!(contact.point.is_finite() && contact.normal.is_normalized(), "{contact:?}");
            self.history.push(format!("{phase:?} {contact:?}"));
        }
    }

    /// Each transform and velocity, in digits that tell any two floats apart.
    fn state(&self) -> [String; SLOTS] {
        let world = self.app.world();
        self.slots.map(|it| format!("{:?} {:?}", world.transform(it), world.velocity(it)))
    }
}

fn add_or_remove<T: Component>(world: &mut World, entity: Entity) {
    if !world.remove::<T>(entity) {
        _ = world.add(entity, T::default());
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn every_enter_is_matched_by_one_exit(moves in moves()) {
        let mut game = Game::play(&moves);
        prop_assert!(!game.history.is_empty());
        let world = game.app.world_mut();
        let boxes = world.query_refs::<BoxCollider>().map(ComponentRef::id);
        let spheres = world.query_refs::<SphereCollider>().map(ComponentRef::id);
        let characters = world.query_refs::<CharacterController>().map(ComponentRef::id);
        let all: Vec<_> = boxes.chain(spheres).chain(characters).collect();
        all.into_iter().for_each(|collider| world.destroy_component(collider));
        game.step(2.0);
        let unmatched: Vec<_> = game.open.difference(&game.excused).collect();
        prop_assert!(unmatched.is_empty(), "{unmatched:?}");
    }
}

proptest! {
    #![proptest_config(seeded(16))]

    #[test]
    fn two_runs_end_bit_identical(moves in moves()) {
        let [first, second] = [(); 2].map(|()| {
            let mut game = Game::play(&moves);
            (0..10).for_each(|_| game.step(3.0));
            (game.state(), game.history)
        });
        prop_assert_eq!(first, second);
    }
}
