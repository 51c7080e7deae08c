use ignifx::prelude::*;

#[script]
struct Door;

#[script]
impl Door {
    fn on_hit(&mut self, _: &mut Ctx, _: &i32) {}

    #[saved(alias = "on_hit")]
    fn on_knock(&mut self, _: &mut Ctx, _: &i32) {}
}

fn main() {}
