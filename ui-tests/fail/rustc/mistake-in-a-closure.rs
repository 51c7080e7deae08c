use ignifx::prelude::*;

#[script]
struct Barrel {
    hit: Signal<i32>,
    hp: i32,
}

#[script]
impl Barrel {
    fn start(&mut self, cx: &mut Ctx) {
        self.connect(cx, &self.hit, |this, _, damage| this.health -= damage);
    }
}

fn main() {}
