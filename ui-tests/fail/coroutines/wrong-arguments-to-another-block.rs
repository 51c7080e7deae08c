use ignifx::prelude::*;

#[script]
struct Npc;

#[script]
impl Npc {
    coroutine!(
        fn talk(&mut self, cx: &mut Ctx) {
            yield self.say(cx);
        }
    );
}

impl Npc {
    coroutine!(
        fn say(&mut self, _line: u32, _pause: f32) {}
    );
}

fn main() {}
