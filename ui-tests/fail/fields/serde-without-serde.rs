use ignifx::prelude::*;

#[derive(Default)]
struct Route;

#[component]
struct Mover {
    #[field(serde)]
    route: Route,
}

fn main() {}
