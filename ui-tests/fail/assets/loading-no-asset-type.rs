use ignifx::prelude::*;

struct Dialogue;

fn main() {
    App::headless().world().assets().load::<Dialogue>("a.talk");
}
