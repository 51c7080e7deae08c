use ignifx::prelude::*;

#[derive(serde::Serialize, serde::Deserialize)]
struct Route;

#[component]
struct Mover {
    #[field(serde)]
    route: Route,
}

fn main() {}
