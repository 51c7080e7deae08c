//! A look-up that has been made before gives what a first one would.

use std::collections::BTreeMap;

use ignifx::ComponentId;
use ignifx::prelude::*;
use ignifx_tests::{Step, play_with_restores, run, steps};
use proptest::prelude::*;

trait Numbered: Component {
    fn number(&mut self) -> &mut u32;
    fn read(&self) -> u32;
}

/// More types than are cached for one entity.
macro_rules! numbered {
    ($($name:ident)*) => {
        $(
            #[component]
            struct $name {
                #[field]
                number: u32,
            }

            impl Numbered for $name {
                fn number(&mut self) -> &mut u32 {
                    &mut self.number
                }

                fn read(&self) -> u32 {
                    self.number
                }
            }
        )*

        const ACTS: &[fn(&mut World, &mut Model, Step)] = &[$(act::<$name>),*];
    };
}

numbered!(First Second Third Fourth Fifth Sixth Seventh Eighth Ninth);

#[derive(Clone, Default)]
struct Model {
    /// Those that are gone stay, to be asked about.
    entities: Vec<Entity>,
    numbers: BTreeMap<u64, u32>,
}

fn chosen<T: Numbered>(world: &World, entity: Entity) -> Option<ComponentRef<T>> {
    let all = || world.components::<T>(entity);
    all().find(|&it| !world.is_destroyed(it)).or(all().next())
}

fn act<T: Numbered>(world: &mut World, model: &mut Model, (what, a, b): Step) {
    let entity = model.entities[model.entities.len() - 1 - a % 4];
    let (found, number) = (chosen::<T>(world, entity), b as u32);
    let written = match (what, found) {
        (0..7, _) => world.add_with::<T>(entity, |it| *it.number() = number).ok(),
        (7..10, Some(found)) => return world.destroy_component(found),
        (10, _) => world.get_mut::<T>(entity).map(|it| *it.number() = number).and(found),
        (11, _) => world.require::<T>(entity).ok().map(|it| *it.number() = number).and(found),
        (12, Some(it)) => it.get_mut(world).map(|it| *it.number() = number).and(found),
        _ => None,
    };
    assert!(!(10..13).contains(&what) || written.is_some() == found.is_some());
    model.numbers.extend(written.map(|it| (it.id().to_bits(), number)));

    let expected = |it: ComponentRef<T>| model.numbers[&it.id().to_bits()];
    for &entity in &model.entities {
        assert_eq!(world.get::<T>(entity).map(T::read), chosen(world, entity).map(expected));
        for reference in world.components::<T>(entity) {
            assert_eq!(reference.get(world).map(T::read), Some(expected(reference)));
        }
    }
}

fn play(app: &mut App, model: &mut Model, step: Step) {
    match step {
        (13, a, 0..300) => {
            app.world_mut().destroy(model.entities[model.entities.len() - 1 - a % 4]);
            model.entities.push(app.world_mut().spawn("Later"));
        }
        (14..16, ..) => run(app, 1),
        (_, a, _) => {
            let acting = a / 4 % ACTS.len();
            ACTS[acting](app.world_mut(), model, step);
            ACTS.iter().for_each(|check| check(app.world_mut(), model, (u8::MAX, 0, 0)));
        }
    }
}

proptest! {
    #![proptest_config(ignifx_tests::seeded(16))]

    #[test]
    fn look_ups_follow_additions_removals_compactions_and_restores(steps in steps(300)) {
        let mut app = App::headless();
        let entities = (0..4).map(|_| app.world_mut().spawn("Early")).collect();
        play_with_restores(app, Model { entities, ..Model::default() }, steps, play);
    }
}

#[test]
fn a_reference_that_was_followed_does_not_lead_to_the_next_in_its_place() {
    let mut app = App::headless();
    let world = app.world_mut();
    let old = world.spawn("Old");
    let reference = world.add(old, First { number: 1 }).unwrap();
    assert!(reference.get(world).is_some() && world.get::<First>(old).is_some());

    world.destroy_immediate(old).unwrap();
    let new = world.spawn("New");
    world.add(new, First { number: 2 }).unwrap();
    assert!(reference.get(world).is_none() && world.get::<First>(old).is_none());
    assert_eq!(world.get::<First>(new).map(First::read), Some(2));
    assert!(world.get::<First>(old).is_none());
}

#[test]
fn every_change_reaches_a_watcher() {
    let mut app = App::headless();
    let world = app.world_mut();
    let watcher = world.new_watcher().unwrap();
    world.watch_components::<First>(watcher).unwrap();
    let entity = world.spawn("Watched");
    let reference = world.add(entity, First::default()).unwrap();
    for turn in 0..9 {
        match turn % 3 {
            0 => world.get_mut::<First>(entity).unwrap().number += 1,
            1 => world.require::<First>(entity).unwrap().number += 1,
            _ => reference.get_mut(world).unwrap().number += 1,
        }
        let mut changed = Vec::<ComponentId>::new();
        world.take_changed(watcher, &mut changed);
        assert_eq!(changed, [reference.id()], "turn {turn}");
    }
}

#[script]
struct Introspective {
    own: ComponentRef<Introspective>,
    refusals: u32,
}

#[script]
impl Introspective {
    fn update(&mut self, cx: &mut Ctx) {
        let found = [
            self.own.get(cx).is_some(),
            self.own.get_mut(cx).is_some(),
            cx.get::<Self>().is_some(),
            cx.get_mut::<Self>().is_some(),
            cx.require::<Self>().is_ok(),
        ];
        self.refusals += found.iter().filter(|&&it| !it).count() as u32;
    }
}

#[test]
fn a_script_that_was_looked_up_is_still_refused_while_it_runs() {
    // One is called from the call list, and twenty by a loop.
    for count in [1, 20] {
        let mut app = App::headless();
        let world = app.world_mut();
        let scripts = Vec::from_iter((0..count).map(|_| {
            let entity = world.spawn("Thinker");
            let own = world.add(entity, Introspective::default()).unwrap();
            world.get_mut::<Introspective>(entity).unwrap().own = own;
            assert!(own.get(world).is_some());
            own
        }));
        run(&mut app, 2);
        assert!(scripts.iter().all(|it| it.get(app.world()).unwrap().refusals == 10));
    }
}

#[test]
fn an_entity_with_many_types_gives_each_every_time() {
    let mut app = App::headless();
    let world = app.world_mut();
    let mut model = Model { entities: vec![world.spawn("Hero")], ..Model::default() };
    // Each is added, read, and then changed in each of the three ways.
    for what in [0, u8::MAX, 10, 11, 12] {
        for (number, act) in ACTS.iter().enumerate() {
            act(world, &mut model, (what, 0, number + usize::from(what)));
        }
    }
    assert_eq!(model.numbers.len(), ACTS.len());
}
