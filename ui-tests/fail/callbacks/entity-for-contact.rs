use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn on_trigger_enter(&mut self, _cx: &mut Ctx, _other: Entity) {}
}

fn main() {}
