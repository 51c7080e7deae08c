use ignifx::prelude::*;

struct Health;

#[component]
struct Mover {
    #[field]
    victims: Vec<ComponentRef<Health>>,
}

fn main() {}
