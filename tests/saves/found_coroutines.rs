//! Coroutines of plain impl blocks and traits, and generic ones, are saved with no attribute.

use std::fmt::Display;

use ignifx::prelude::*;

use crate::{continues_exactly, continues_in_a_new_process};

#[derive(Capture, Clone, Copy)]
enum Element {
    Fire = 3,
}

#[script]
struct Wizard {
    said: Vec<String>,
    glow: f32,
}

trait Spell {
    coroutine!(
        fn cast(&mut self, cx: &mut Ctx, element: Element) -> u8;
    );

    fn say(&mut self, text: String);

    coroutine!(
        fn aim(&mut self, target: Entity, turns: u8) {
            yield wait_seconds(0.05);
            self.say(format!("{turns} turns, {}", target == Entity::default()));
        }
    );
}

trait Fisher {
    coroutine!(
        fn cast(&mut self);
    );
}

impl Spell for Wizard {
    coroutine!(
        fn cast(&mut self, cx: &mut Ctx, element: Element) -> u8 {
            yield wait_seconds(0.05);
            self.say("spell".into());
            cx.defer(|world| _ = world.spawn("Smoke"));
            element as u8
        }
    );

    fn say(&mut self, text: String) {
        self.said.push(text);
    }
}

impl Fisher for Wizard {
    coroutine!(
        fn cast(&mut self) {
            yield wait_seconds(0.07);
            self.said.push("line".into());
        }
    );
}

mod moods {
    use super::*;

    impl Wizard {
        coroutine!(
            pub(super) fn rage(&mut self, element: Element) {
                let power = yield <Self as Spell>::cast(element);
                yield tween!(Self.glow => f32::from(power), 0.05);
                yield recite(vec!['a', 'b']);
            }
        );
    }
}

coroutine!(
    fn recite<T: Display + Capture>(world: &mut World, items: Vec<T>) {
        for item in items {
            yield wait_seconds(0.03);
            world.spawn(format!("Said {item}"));
        }
    }
);

macro_rules! naps {
    ($script:ident) => {
        impl $script {
            coroutine!(
                fn nap(&mut self, seconds: f32) {
                    yield wait_seconds(seconds);
                    self.said.push("awake".into());
                }
            );
        }
    };
}

naps!(Wizard);

#[script]
impl Wizard {
    fn start(&mut self, cx: &mut Ctx) {
        let me = cx.entity();
        self.start_coroutine(cx, Self::rage(Element::Fire));
        self.start_coroutine(cx, <Self as Fisher>::cast());
        self.start_coroutine(cx, Self::aim(me, 2));
        self.start_coroutine(cx, recite(vec![1, 2]).even_when_paused());
        self.start_coroutine(cx, self.nap(0.1));
    }
}

fn game() -> AppBuilder {
    App::builder().strict().expect_saves().setup(|world| {
        let entity = world.spawn("Wizard");
        world.add(entity, Wizard::default()).map(drop)
    })
}

#[test]
fn they_go_on_in_a_process_that_has_never_started_them() {
    continues_in_a_new_process(game, &[1, 5, 9], 20);
}

#[test]
fn they_go_on_exactly_from_every_frame() {
    let app = continues_exactly(game, 16);
    let wizard = app.world().single::<Wizard>().unwrap();
    assert_eq!(wizard.said, ["spell", "2 turns, false", "line", "awake"]);
    assert_eq!(wizard.glow, 3.0);
    for name in ["Smoke", "Said 2", "Said b"] {
        assert!(app.world().find_by_name(name).is_some(), "{name}");
    }
}
