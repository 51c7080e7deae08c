//! The ways to call one coroutine from another, and from a callback.

use ignifx::coroutine::{Startable, WaitSeconds};
use ignifx::prelude::*;

use crate::saving::exactly::continues_exactly;

#[script]
struct Teller {
    said: Vec<String>,
    patience: u32,
}

#[script]
impl Teller {
    fn pause(&self) -> WaitSeconds {
        wait_seconds(if self.said.is_empty() { 1.0 } else { 0.0 })
    }

    fn tell(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, self.say(cx, 1).even_when_paused());
        self.start_coroutine(cx, self.elsewhere(cx, 2));
        self.start_coroutine(cx, free(cx, 3));
    }

    coroutine!(
        fn say(&mut self, cx: &mut Ctx, line: u32) {
            yield;
            self.said.push(format!("{line}@{}", cx.time().frame_count()));
        }

        fn same_block(&mut self, cx: &mut Ctx) {
            yield self.say(1);
            yield self.say(cx, 2);
            yield Self::say(self, cx, 3);
            let later = self.say(4);
            yield all_of((later, self.say(self.patience)));
            yield all_of((6..8).map(|line| self.say(cx, line)).collect::<Vec<_>>());
            yield self.pause();
        }

        fn other_block(&mut self, cx: &mut Ctx) {
            yield self.elsewhere(1);
            yield self.elsewhere(cx, self.count());
            yield all_of((self.elsewhere(cx, cx.random().range(3..=3)), free(cx, 4)));
            yield self.wait_for(cx, &String::from("a coercion"));
            self.start_coroutine(cx, self.elsewhere(cx, 5));
        }

        fn tree(&mut self, depth: u32) {
            yield self.say(depth);
            for _ in 0..depth {
                yield self.tree(depth - 1);
            }
        }

        fn ping(&mut self, left: u32) -> u32 {
            yield self.say(left);
            if left == 0 { 0 } else { 1 + (yield self.pong(left - 1)) }
        }
    );

    coroutine!(
        fn pong(&mut self, left: u32) -> u32 {
            let next = Self::ping(left);
            10 * (yield next)
        }

        fn rally(&mut self) {
            let score = yield self.ping(2);
            yield self.say(score);
        }
    );
}

#[coroutines]
impl Teller {
    fn count(&mut self) -> u32 {
        self.patience += 2;
        self.patience
    }

    fn wait_for(&mut self, _: &mut Ctx, why: &str) -> WaitSeconds {
        self.said.push(why.into());
        wait_seconds(0.0)
    }

    coroutine!(
        fn elsewhere(&mut self, cx: &mut Ctx, line: u32) {
            yield self.say(cx, line);
        }
    );
}

coroutine!(
    fn free(cx: &mut Ctx, line: u32) {
        yield;
        cx.spawn(format!("Line {line}"));
    }

    fn countdown(world: &mut World, from: u32) {
        world.spawn(format!("Line {from}"));
        yield;
        if from > 0 {
            yield countdown(world, from - 1);
        }
    }
);

/// The game goes on exactly from every frame.
fn play(frames: usize, begin: impl Fn(&mut Teller, &mut Ctx) + Copy + 'static) -> App {
    let setup = move |world: &mut World| {
        let entity = world.spawn("Teller");
        world.add(entity, Teller::default())?;
        world.call::<Teller>(entity, begin)
    };
    continues_exactly(|| App::builder().strict().setup(setup), frames)
}

fn said<C: Startable<Teller>>(frames: usize, make: fn() -> C) -> String {
    let app = play(frames, move |teller, cx| _ = teller.start_coroutine(cx, make()));
    app.world().single::<Teller>().unwrap().said.join(" ")
}

#[test]
fn a_coroutine_of_the_same_block_is_called_as_a_method() {
    assert_eq!(said(8, Teller::same_block), "1@1 2@2 3@3 4@4 0@4 6@5 7@5");
}

#[test]
fn so_is_one_of_another_block_and_a_method_that_gives_a_wait_still_is() {
    assert_eq!(said(8, Teller::other_block), "1@1 2@2 3@3 a coercion 5@5");
}

#[test]
fn a_method_starts_them_in_the_same_way() {
    let app = play(3, Teller::tell);
    assert_eq!(app.world().single::<Teller>().unwrap().said, ["1@1", "2@1"]);
    assert!(app.world().find_by_name("Line 3").is_some());
}

#[test]
fn a_coroutine_may_call_itself() {
    assert_eq!(said(7, || Teller::tree(2)), "2@1 1@2 0@3 1@4 0@5");
    let app = play(5, |teller, cx| _ = teller.start_coroutine(cx, countdown(2)));
    assert!(app.world().find_by_name("Line 0").is_some());
}

#[test]
fn coroutines_of_one_block_may_call_each_other() {
    assert_eq!(said(6, Teller::rally), "2@1 1@2 0@3 11@4");
}
