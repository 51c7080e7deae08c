//! Random changes, from outside and from inside every callback, against the lifecycle's invariants.

use std::cell::RefCell;
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use ignifx::prelude::*;
use ignifx_tests::{DT, Log, Probe, seeded};
use proptest::prelude::*;

/// Numbers pick among the entities or probes made so far, gone ones included.
#[derive(Clone, Copy, Debug)]
enum Op {
    Nothing,
    Spawn,
    Add(usize),
    Enable(usize, bool),
    SwitchSelf(bool),
    Activate(usize, bool),
    Reparent(usize, Option<usize>),
    Destroy(usize),
    DestroyComponent(usize),
    Call(usize),
    Emit,
    Panic,
}

fn op() -> impl Strategy<Value = Op> {
    let pick = || 0..64_usize;
    prop_oneof![
        12 => Just(Op::Nothing),
        3 => Just(Op::Spawn),
        3 => pick().prop_map(Op::Add),
        4 => (pick(), any::<bool>()).prop_map(|(it, on)| Op::Enable(it, on)),
        2 => any::<bool>().prop_map(Op::SwitchSelf),
        4 => (pick(), prop::bool::weighted(0.6)).prop_map(|(it, on)| Op::Activate(it, on)),
        4 => (pick(), prop::option::of(pick())).prop_map(|(it, parent)| Op::Reparent(it, parent)),
        1 => pick().prop_map(Op::Destroy),
        1 => pick().prop_map(Op::DestroyComponent),
        2 => pick().prop_map(Op::Call),
        1 => Just(Op::Emit),
        1 => Just(Op::Panic),
    ]
}

#[derive(Default)]
struct Chaos {
    log: Log,
    /// Each callback takes the next.
    inside: RefCell<VecDeque<Op>>,
    entities: RefCell<Vec<Entity>>,
    probes: RefCell<Vec<(String, ComponentRef<Probe>)>>,
}

impl Chaos {
    fn entity(&self, pick: usize) -> Option<Entity> {
        let entities = self.entities.borrow();
        entities.get(pick % entities.len().max(1)).copied()
    }

    fn probe(&self, pick: usize) -> ComponentRef<Probe> {
        let probes = self.probes.borrow();
        probes.get(pick % probes.len().max(1)).map(|it| it.1).unwrap_or_default()
    }

    fn add(self: &Rc<Self>, world: &mut World, entity: Option<Entity>) {
        let position = self.probes.borrow().len();
        let name = position.to_string();
        self.probes.borrow_mut().push((name.clone(), ComponentRef::NONE));
        let (chaos, logged_as) = (self.clone(), name.clone());
        let probe = self.log.probe(&name).on("*", move |cx| {
            let state = if cx.is_destroyed(cx.id()) {
                "destroyed"
            } else if cx.is_live(cx.id()) {
                "live"
            } else {
                "off"
            };
            chaos.log.push(format!("{logged_as}.{state}"));
            let op = chaos.inside.borrow_mut().pop_front().unwrap_or(Op::Nothing);
            let me = cx.id();
            match op {
                Op::SwitchSelf(on) => _ = cx.set_enabled(me, on),
                // Skips the panic hook, which would print.
                Op::Panic => std::panic::resume_unwind(Box::new(())),
                op => chaos.apply(cx, op),
            }
        });
        if let Ok(probe) = world.add(entity, probe) {
            self.probes.borrow_mut()[position].1 = probe;
            _ = probe.ask(world, |this, cx| {
                this.subscribe(cx, |this, cx, (): &()| this.note(cx, "handler"))
            });
        }
    }

    fn apply(self: &Rc<Self>, world: &mut World, op: Op) {
        match op {
            Op::Nothing | Op::SwitchSelf(_) | Op::Panic => {}
            Op::Spawn => {
                let entity = world.spawn("Entity");
                self.entities.borrow_mut().push(entity);
                self.add(world, Some(entity));
            }
            Op::Add(it) => self.add(world, self.entity(it)),
            Op::Enable(it, on) => _ = world.set_enabled(self.probe(it), on),
            Op::Activate(it, on) => _ = world.set_active(self.entity(it), on),
            Op::Reparent(it, parent) => {
                _ = world.set_parent(self.entity(it), parent.and_then(|it| self.entity(it)))
            }
            Op::Destroy(it) => world.destroy(self.entity(it)),
            Op::DestroyComponent(it) => world.destroy_component(self.probe(it)),
            Op::Call(it) => _ = self.probe(it).call(world, |this, cx| this.note(cx, "called")),
            Op::Emit => world.emit(()),
        }
    }
}

/// What one probe has been told.
#[derive(Default, Debug)]
struct Life {
    attached: bool,
    awake: bool,
    enabled: bool,
    started: bool,
    destroyed: bool,
    detached: bool,
    updates_this_frame: u32,
}

impl Life {
    /// Takes a callback, and the state that the probe was in as it began.
    fn take(&mut self, callback: &str, state: &str) -> bool {
        let (live, replace) = (state == "live", std::mem::replace::<bool>);
        match callback {
            "called" => true,
            "on_attach" => !replace(&mut self.attached, true),
            _ if !self.attached || self.detached => false,
            "on_detach" => self.destroyed && !replace(&mut self.detached, true),
            _ if self.destroyed => false,
            "handler" => state != "destroyed",
            "awake" => live && !self.enabled && !replace(&mut self.awake, true),
            "on_enable" => live && self.awake && !replace(&mut self.enabled, true),
            "on_disable" => replace(&mut self.enabled, false),
            "start" => live && self.enabled && !replace(&mut self.started, true),
            "fixed_update" => live && self.enabled,
            "update" => {
                self.updates_this_frame += 1;
                live && self.enabled && self.started
            }
            "late_update" => live && self.enabled && self.started,
            "on_destroy" => {
                state == "destroyed" && !self.enabled && !replace(&mut self.destroyed, true)
            }
            _ => false,
        }
    }
}

fn follow(log: &Log, lives: &mut BTreeMap<String, Life>) {
    lives.values_mut().for_each(|life| life.updates_this_frame = 0);
    for pair in log.take().chunks(2) {
        let [(name, callback), (_, state)] = [0, 1].map(|it| pair[it].split_once('.').unwrap());
        let life = lives.entry(name.into()).or_default();
        assert!(life.take(callback, state), "{pair:?} broke {life:?}");
        assert!(life.updates_this_frame <= 1);
    }
}

fn check_hierarchy(world: &World) {
    assert_eq!(world.entities().count(), world.entity_count());
    for entity in world.entities() {
        let active =
            world.is_active(entity) && world.ancestors(entity).all(|it| world.is_active(it));
        assert_eq!(world.is_active_in_hierarchy(entity), active);
        assert!(world.children(entity).all(|child| world.parent(child) == Some(entity)));
    }
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn lifecycle_invariants_hold_under_random_changes(
        frames in prop::collection::vec(prop::collection::vec(op(), 0..12), 1..10),
        inside in prop::collection::vec(op(), 0..400),
    ) {
        let chaos = Rc::new(Chaos { inside: RefCell::new(inside.into()), ..Chaos::default() });
        let (mut app, mut lives) = (App::headless(), BTreeMap::new());
        (0..3).for_each(|_| chaos.apply(app.world_mut(), Op::Spawn));
        for ops in frames {
            ops.into_iter().for_each(|op| chaos.apply(app.world_mut(), op));
            app.step(DT).unwrap();
            follow(&chaos.log, &mut lives);
            check_hierarchy(app.world());
        }

        // Left alone for a frame, exactly the live probes are enabled and updated.
        let unused = chaos.inside.take();
        app.step(DT).unwrap();
        follow(&chaos.log, &mut lives);
        for (name, probe) in chaos.probes.borrow().iter().filter(|it| it.1 != ComponentRef::NONE) {
            let (life, live) = (&lives[name], app.world().is_live(*probe));
            prop_assert_eq!((life.enabled, life.updates_this_frame), (live, live.into()));
        }

        chaos.inside.replace(unused);
        drop(app);
        follow(&chaos.log, &mut lives);
        prop_assert!(lives.values().all(|life| life.detached == life.attached));
    }
}
