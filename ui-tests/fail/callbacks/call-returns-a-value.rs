use ignifx::prelude::*;

#[component]
struct Purse {
    gold: u32,
}

fn main() -> Result {
    let mut app = App::headless();
    let hero = app.world_mut().spawn("Hero");
    app.world_mut().call::<Purse>(hero, |purse, _| purse.gold)
}
