use ignifx::prelude::*;

#[script]
struct Door;

#[script]
impl Door {
    #[saved(alais = "on_hit")]
    fn on_knock(&mut self, _: &mut Ctx, _: &i32) {}
}

fn main() {}
