//! Random games give the same trace, bit for bit, on every schedule.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::marker::PhantomData;
use std::rc::Rc;

use ignifx::prelude::*;
use ignifx::{ComponentId, LocalSchedule};
use ignifx_tests::{DT, Log, seeded};
use proptest::collection::vec;
use proptest::prelude::*;

use crate::SCHEDULES;

#[resource]
struct Trace {
    log: Log,
    entities: Vec<Entity>,
    scripts: Vec<ComponentId>,
}

/// Logs where every `stride`th entity is.
fn observe(world: &World, who: &str, stride: usize) {
    let (trace, mut hasher) = (world.resource::<Trace>(), DefaultHasher::new());
    for &entity in trace.entities.iter().step_by(stride) {
        let position = world.world_position(entity).ok();
        position.map(|it| it.to_array().map(f32::to_bits)).hash(&mut hasher);
    }
    trace.log.push(format!("{who} saw {:x}", hasher.finish()));
}

fn glance(cx: &Ctx, what: &str) {
    let stride = cx.resource::<Trace>().entities.len() / 24 + 1;
    observe(cx, &format!("{:?}.{what}", cx.id()), stride);
}

#[derive(Clone, Copy, Debug, Default)]
struct Habit {
    /// No two moves commute, so any change of order on one entity shows.
    factor: f32,
    /// A bit for each call, in a cycle of eight.
    failures: u8,
    panics: bool,
}

impl Habit {
    fn act(&mut self, transform: &mut Transform, dt: f32) -> std::io::Result<()> {
        let Vec3 { x, y, z } = transform.local_position;
        transform.local_position = Vec3::new(y * 0.9 + dt, z * self.factor, x + self.factor);
        self.failures = self.failures.rotate_right(1);
        match (self.failures & 1, self.panics) {
            (0, _) => Ok(()),
            (_, false) => Err(std::io::Error::other("no luck")),
            // Unlike `panic!`, it prints nothing.
            (_, true) => std::panic::resume_unwind(Box::new("no luck")),
        }
    }
}

macro_rules! local {
    ($name:ident($($option:tt)*) $marker:ty: $($callback:ident)*) => {
        #[script($($option)*)]
        struct $name {
            habit: Habit,
            marker: PhantomData<$marker>,
        }

        #[script]
        impl $name {
            $(fn $callback(&mut self, transform: &mut Transform, dt: f32) -> std::io::Result<()> {
                self.habit.act(transform, dt)
            })*

            fn on_disable(&mut self, cx: &mut Ctx) {
                glance(cx, "on_disable");
            }
        }
    };
}

local!(Drift() (): update fixed_update);
local!(Spin() (): update late_update);
local!(Restless(update_when_paused) (): update);
local!(Early(execution_order = -1) (): update);
local!(Homebody() Rc<()>: update late_update);

/// Local in one callback, and not in another.
#[script]
struct Half {
    habit: Habit,
}

#[script]
impl Half {
    fn update(&mut self, transform: &mut Transform, dt: f32) -> std::io::Result<()> {
        self.habit.act(transform, dt)
    }

    fn late_update(&mut self, cx: &mut Ctx) {
        glance(cx, "late_update");
    }
}

/// Looks at the world from between the batches, and changes it once.
#[script]
struct Meddler {
    plan: Option<Op>,
}

#[script]
impl Meddler {
    fn update(&mut self, cx: &mut Ctx) {
        glance(cx, "update");
        self.plan.take().inspect(|op| apply(cx, op));
    }
}

#[derive(Clone, Debug)]
enum Op {
    /// That many entities, each with the next of these lists of scripts.
    Spawn(usize, Vec<Vec<(u8, Habit)>>),
    Add(usize, u8, Habit),
    Meddle(Box<Op>),
    /// Every so many entities, from a first.
    Destroy(usize, usize),
    Toggle(usize),
    Adopt(usize, usize),
    Pause(bool),
    Step,
}

fn add(world: &mut World, entity: Option<Entity>, kind: u8, habit: Habit) {
    let added = match kind {
        0..3 => world.add_with(entity, |it: &mut Drift| it.habit = habit).map(ComponentRef::id),
        3..6 => world.add_with(entity, |it: &mut Spin| it.habit = habit).map(ComponentRef::id),
        6 => world.add_with(entity, |it: &mut Restless| it.habit = habit).map(ComponentRef::id),
        7 => world.add_with(entity, |it: &mut Early| it.habit = habit).map(ComponentRef::id),
        8 => world.add_with(entity, |it: &mut Homebody| it.habit = habit).map(ComponentRef::id),
        _ => world.add(entity, Half { habit }).map(ComponentRef::id),
    };
    world.resource_mut::<Trace>().scripts.extend(added);
}

fn pick<T: Copy>(items: &[T], number: usize) -> Option<T> {
    items.get(number % items.len().max(1)).copied()
}

/// What is asked of something that is gone is refused, alike on every schedule.
fn apply(world: &mut World, op: &Op) {
    let entity = |world: &World, number| pick(&world.resource::<Trace>().entities, number);
    match *op {
        Op::Spawn(count, ref lists) => {
            for list in lists.iter().cycle().take(count) {
                let entity = world.spawn("Thing");
                world.resource_mut::<Trace>().entities.push(entity);
                list.iter().for_each(|&(kind, habit)| add(world, Some(entity), kind, habit));
            }
        }
        Op::Add(number, kind, habit) => add(world, entity(world, number), kind, habit),
        Op::Meddle(ref op) => {
            let (entity, plan) = (world.spawn("Meddler"), Some(Op::clone(op)));
            let meddler = world.add(entity, Meddler { plan }).unwrap();
            world.resource_mut::<Trace>().entities.push(entity);
            world.resource_mut::<Trace>().scripts.push(meddler.id());
        }
        Op::Destroy(first, stride) => {
            let entities = world.resource::<Trace>().entities.clone();
            entities.into_iter().skip(first).step_by(stride).for_each(|it| world.destroy(it));
        }
        Op::Toggle(number) => {
            if let Some(script) = pick(&world.resource::<Trace>().scripts, number) {
                let _ = world.set_enabled(script, !world.is_enabled(script));
            }
        }
        Op::Adopt(child, parent) => {
            _ = world.set_parent(entity(world, child), entity(world, parent))
        }
        Op::Pause(true) => world.time_mut().pause(),
        Op::Pause(false) => world.time_mut().resume(),
        Op::Step => {}
    }
}

fn play(schedule: LocalSchedule, grouped: bool, ops: &[Op]) -> Vec<String> {
    let log = Log::default();
    let failures = log.clone();
    let builder = App::builder().local_schedule(schedule);
    let builder = builder.on_error(move |it| failures.push(format!("{:?} {it}", it.component)));
    let mut app = if grouped { builder.group_scripts_by_type() } else { builder }.build().unwrap();
    app.world_mut().resource_mut::<Trace>().log = log.clone();
    for op in ops.iter().chain(&[Op::Step, Op::Step, Op::Step]) {
        apply(app.world_mut(), op);
        if let Op::Step = op {
            app.step(DT).unwrap();
            observe(app.world(), &format!("{:?}", app.world().frame_stats()), 1);
        }
    }
    log.take()
}

fn ops() -> impl Strategy<Value = Vec<Op>> {
    let failures = prop_oneof![5 => Just(0), 1 => any::<u8>()];
    let habit = (-1.0_f32..1.0, failures, any::<bool>());
    let habit = habit.prop_map(|(factor, failures, panics)| Habit { factor, failures, panics });
    let lists = vec(vec((0_u8..10, habit.clone()), 1..4), 1..5);
    let count = prop_oneof![40 => 1_usize..12, 1 => 300_usize..500];
    let change = prop_oneof![
        6 => (count, lists).prop_map(|(count, lists)| Op::Spawn(count, lists)),
        4 => (0_usize..999, 0_u8..10, habit).prop_map(|(at, kind, habit)| Op::Add(at, kind, habit)),
        2 => (0_usize..20, 1_usize..9).prop_map(|(first, stride)| Op::Destroy(first, stride)),
        3 => (0_usize..999).prop_map(Op::Toggle),
        1 => (0_usize..999, 0_usize..999).prop_map(|(child, parent)| Op::Adopt(child, parent)),
        1 => prop::bool::weighted(0.3).prop_map(Op::Pause),
    ];
    let meddle = change.clone().prop_map(|op| Op::Meddle(Box::new(op)));
    vec(prop_oneof![6 => change, 1 => meddle, 2 => Just(Op::Step)], 1..30)
}

#[test]
fn a_batch_of_thousands_plays_as_the_plain_schedule_while_it_turns_over() {
    let script = |kind: u8| (kind, Habit { factor: 0.1 * f32::from(kind + 1), ..Habit::default() });
    let lists =
        [&[0, 3][..], &[6], &[3, 6, 0], &[0]].map(|it| it.iter().copied().map(script).collect());
    let spawn = Op::Spawn(2600, lists.into());
    let ops =
        [spawn.clone(), Op::Step, Op::Destroy(1, 3), Op::Step, spawn, Op::Add(7, 3, script(3).1)];
    let plain = play(LocalSchedule::InOrder, false, &ops);
    for &schedule in &SCHEDULES[1..] {
        assert_eq!(play(schedule, false, &ops), plain, "{schedule:?}");
    }
}

proptest! {
    #![proptest_config(seeded(96))]

    #[test]
    fn every_schedule_plays_as_the_plain_one(ops in ops(), grouped in prop::bool::weighted(0.25)) {
        let plain = play(LocalSchedule::InOrder, grouped, &ops);
        for &schedule in &SCHEDULES[1..] {
            let trace = play(schedule, grouped, &ops);
            let difference = trace.iter().zip(&plain).find(|(ours, plain)| ours != plain);
            prop_assert_eq!((difference, trace.len()), (None, plain.len()), "{:?}", schedule);
        }
    }
}
