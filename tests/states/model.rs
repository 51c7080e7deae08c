//! The exact order of every event, for random operations, against a model of the documented rules.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::rc::Rc;

use ignifx::prelude::*;
use ignifx_tests::{Log, seeded};
use proptest::prelude::*;

use crate::cast::*;

/// A new state is named by its number.
#[derive(Clone, Copy, Debug)]
enum Op {
    Push(u16),
    Change(u16),
    Pop,
    Clear,
}

fn op() -> impl Strategy<Value = Op> {
    prop_oneof![
        4 => any::<u16>().prop_map(Op::Push),
        2 => any::<u16>().prop_map(Op::Change),
        3 => Just(Op::Pop),
        1 => Just(Op::Clear),
    ]
}

fn apply(world: &mut World, op: Op) {
    let furnished = |number: u16| Room { is_furnished: true, ..room(&number.to_string()) };
    match op {
        Op::Push(number) => world.push_state(furnished(number)),
        Op::Change(number) => world.change_state(furnished(number)),
        Op::Pop => world.pop_state(),
        Op::Clear => world.clear_states(),
    }
}

const UP: [&str; 2] = ["on_resumed", "on_foregrounded"];
const DOWN: [&str; 2] = ["on_suspended", "on_backgrounded"];

/// Levels are 0 for suspended, 1 for the background and 2 for the foreground.
#[derive(Default)]
struct Model {
    lines: Vec<String>,
    /// Each event takes the next.
    inside: VecDeque<Option<Op>>,
    queue: VecDeque<Op>,
    stack: Vec<u16>,
    top_level: usize,
    app_level: usize,
}

impl Model {
    fn emit(&mut self, line: String) {
        self.lines.push(line);
        self.queue.extend(self.inside.pop_front().flatten());
    }

    fn emit_for(&mut self, state: u16, lines: &[&str]) {
        lines.iter().for_each(|line| self.emit(format!("{state}{line}")));
    }

    /// Takes the top state, and perhaps the app, one level up or down.
    fn step(&mut self, up: bool, with_app: bool) {
        let parts = ["Sys", "Tool", "Script", "Extra", ""];
        let mut members: Vec<String> =
            self.stack.last().iter().flat_map(|top| parts.map(|it| format!("{top}{it}"))).collect();
        if with_app {
            members = [vec!["AppSys".into()], members, vec!["App".into()]].concat();
        }
        let event = if up { UP[self.top_level] } else { DOWN[self.top_level - 1] };
        if !up {
            members.reverse();
        }
        members.iter().for_each(|member| self.emit(format!("{member}.{event}")));
        self.top_level = if up { self.top_level + 1 } else { self.top_level - 1 };
        self.app_level = if with_app { self.top_level } else { self.app_level };
    }

    fn bring_top_to(&mut self, level: usize) {
        while self.top_level != level {
            self.step(self.top_level < level, false);
        }
    }

    fn push(&mut self, state: u16) {
        self.bring_top_to(0);
        self.stack.push(state);
        self.emit_for(state, &[".create_systems", "Sys.on_init", "Tool.on_init"]);
        self.emit_for(state, &["Script.on_attach", "Script.on_added_to_scene"]);
        self.emit_for(state, &["Extra.on_attach", "Extra.on_added_to_scene", ".on_init"]);
    }

    fn pop(&mut self) {
        let Some(&state) = self.stack.last() else { return };
        self.bring_top_to(0);
        self.emit_for(state, &[".on_destroy", "Extra.on_removed_from_scene", "Extra.on_detach"]);
        self.emit_for(state, &["Script.on_removed_from_scene", "Script.on_detach"]);
        self.emit_for(state, &["Tool.on_destroy", "Sys.on_destroy"]);
        self.stack.pop();
    }

    fn drain(&mut self) {
        while let Some(op) = self.queue.pop_front() {
            match op {
                Op::Push(_) => {}
                Op::Change(_) | Op::Pop => self.pop(),
                Op::Clear => (0..self.stack.len()).for_each(|_| self.pop()),
            }
            if let Op::Push(state) | Op::Change(state) = op {
                self.push(state);
            }
        }
    }

    fn frame(&mut self, level: usize) {
        while self.app_level > level {
            self.step(false, true);
        }
        while level > 0 && (self.app_level < level || !self.queue.is_empty()) {
            self.drain();
            self.bring_top_to(self.app_level);
            while self.app_level < level {
                self.step(true, true);
            }
        }
    }

    fn shut_down(&mut self) {
        self.frame(0);
        self.emit("App.on_destroy".into());
        (0..self.stack.len()).for_each(|_| self.pop());
        self.emit("AppSys.on_destroy".into());
    }
}

fn is_modelled(event: &str) -> bool {
    !event.ends_with("update") && !event.contains("on_application")
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn every_event_comes_exactly_where_the_rules_put_it(
        frames in prop::collection::vec((prop::collection::vec(op(), 0..4), 0..3_usize), 0..10),
        inside in prop::collection::vec(prop::option::weighted(0.08, op()), 0..200),
    ) {
        let log = Log::default();
        let stage = Stage { log: log.clone(), hook: None };
        let mut app = App::builder().resource(stage).application(Game).build().unwrap();
        app.world_mut().pop_state();
        events(&mut app);

        let mut model = Model { inside: inside.into(), top_level: 2, app_level: 2, ..Model::default() };
        let inside = Rc::new(RefCell::new(model.inside.clone()));
        hook(&mut app, move |cx, _, event| {
            let op = is_modelled(event).then(|| inside.borrow_mut().pop_front());
            op.flatten().flatten().into_iter().for_each(|op| apply(cx, op));
        });
        for (ops, level) in frames {
            ops.iter().for_each(|&op| apply(app.world_mut(), op));
            app.set_lifecycle([Lifecycle::Suspended, Lifecycle::Background, Lifecycle::Foreground][level]);
            app.step(0.0).unwrap();
            model.queue.extend(ops);
            model.frame(level);
        }
        drop(app);
        model.shut_down();
        let actual: Vec<String> = log.take().into_iter().filter(|line| is_modelled(line)).collect();
        prop_assert_eq!(actual, model.lines);
    }
}
