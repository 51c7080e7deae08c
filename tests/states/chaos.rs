//! Random operations and app events, from outside and from inside every event.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use ignifx::prelude::*;
use ignifx_tests::{DT, Log, seeded};
use proptest::prelude::*;

use crate::cast::*;

#[derive(Clone, Copy, Debug)]
enum Op {
    Nothing,
    Push,
    PushLobby,
    Change,
    Pop,
    PopToLobby,
    Clear,
    Spawn,
    Destroy(usize),
    Panic,
}

fn op() -> impl Strategy<Value = Op> {
    let changes = [
        Op::Push,
        Op::Push,
        Op::PushLobby,
        Op::Change,
        Op::Pop,
        Op::PopToLobby,
        Op::Clear,
        Op::Spawn,
        Op::Panic,
    ];
    prop_oneof![
        9 => prop::sample::select(changes.to_vec()),
        1 => (0..8_usize).prop_map(Op::Destroy),
    ]
}

fn apply(world: &mut World, op: Op, names: &Cell<u32>) {
    let name = format!("N{}x", names.replace(names.get() + 1));
    match op {
        Op::Nothing | Op::Panic => {}
        Op::Push => world.push_state(room(&name)),
        Op::PushLobby => world.push_state(Lobby),
        Op::Change => world.change_state(room(&name)),
        Op::Pop => world.pop_state(),
        Op::PopToLobby => world.pop_to_state::<Lobby>(),
        Op::Clear => world.clear_states(),
        Op::Spawn => _ = Actor::spawn(world, &name),
        Op::Destroy(pick) => {
            let victim = world.entities().nth(pick);
            world.destroy(victim);
        }
    }
}

const MIRRORS: [(&str, &str); 5] = [
    ("on_init", "on_destroy"),
    ("on_attach", "on_detach"),
    ("on_added_to_scene", "on_removed_from_scene"),
    ("on_resumed", "on_suspended"),
    ("on_foregrounded", "on_backgrounded"),
];

/// Checks that each member's events nest, and that the members of one state do.
fn check(lines: &[String]) {
    let mut open: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    for (member, event) in lines.iter().filter_map(|line| line.split_once('.')) {
        let holds = |open: &BTreeMap<&str, Vec<&str>>, other: &str, mirror| {
            open.get(other).is_some_and(|it| it.contains(&mirror))
        };
        if let Some(&(_, mirror)) = MIRRORS.iter().find(|pair| pair.0 == event) {
            assert!(!holds(&open, member, mirror), "{member}.{event} twice");
            let is_head = member == "App" || open.contains_key(&*format!("{member}Sys"));
            assert!(
                !is_head || holds(&open, &format!("{member}Sys"), mirror),
                "{member}.{event} before its system"
            );
            open.entry(member).or_default().push(mirror);
        } else if MIRRORS.iter().any(|pair| pair.1 == event) {
            assert_eq!(open.entry(member).or_default().pop(), Some(event), "{member}");
            let head = member.strip_suffix("Sys").unwrap_or_default();
            assert!(!holds(&open, head, event), "{member}.{event} before its owner");
        } else if event.ends_with("update") {
            assert!(holds(&open, member, "on_suspended"), "{member}.{event} while suspended");
        }
        let resumed = |(name, events): (&&str, &Vec<&str>)| {
            name.ends_with("xSys") && events.contains(&"on_suspended")
        };
        assert!(open.iter().filter(|&it| resumed(it)).count() <= 1, "two states are resumed");
    }
    assert!(open.values().all(Vec::is_empty), "{open:?}");
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn every_constructive_event_has_one_destructive_event_in_reverse_order(
        frames in prop::collection::vec((
            prop::collection::vec(op(), 0..4),
            prop::sample::select(vec![Lifecycle::Foreground, Lifecycle::Foreground, Lifecycle::Background, Lifecycle::Suspended]),
        ), 0..12),
        inside in prop::collection::vec(prop_oneof![6 => Just(Op::Nothing), 1 => op()], 0..300),
    ) {
        let (log, names) = (Log::default(), Rc::new(Cell::new(0)));
        let mut app = App::builder().resource(Stage { log: log.clone(), hook: None }).application(Game).build().unwrap();
        let (inside, inner_names) = (RefCell::new(VecDeque::from(inside)), names.clone());
        hook(&mut app, move |cx, _, _| {
            let op = inside.borrow_mut().pop_front();
            match op.unwrap_or(Op::Nothing) {
                // Skips the panic hook, which would print.
                Op::Panic => std::panic::resume_unwind(Box::new(())),
                op => apply(cx, op, &inner_names),
            }
        });
        for (ops, lifecycle) in frames {
            ops.into_iter().for_each(|op| apply(app.world_mut(), op, &names));
            app.set_lifecycle(lifecycle);
            app.step(DT).unwrap();
            prop_assert_eq!(app.world().scenes().count(), app.world().state_depth() + 1);
        }
        drop(app);
        check(&log.take());
    }
}
