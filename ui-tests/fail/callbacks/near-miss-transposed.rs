use ignifx::prelude::*;

#[script]
struct Mover;

#[script]
impl Mover {
    fn udpate(&mut self, _cx: &mut Ctx, _dt: f32) {}
}

fn main() {}
