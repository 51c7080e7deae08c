use ignifx::prelude::*;

#[component(requires(Body))]
struct Player;

#[component(requires(Tag, Collider))]
struct Body;

#[component(requires(Shape))]
struct Collider;

#[component(requires(Body))]
struct Shape;

#[component]
struct Tag;

fn main() {}
