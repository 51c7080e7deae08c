use ignifx::prelude::*;

#[component]
enum Team {
    Red,
    Blue,
}

fn main() {
    let mut app = App::headless();
    let hero = app.world_mut().spawn("Hero");
    app.world_mut().add(hero, Team::Red).unwrap();
}
