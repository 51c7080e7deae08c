use ignifx::prelude::*;

#[derive(Field)]
struct Step {
    goal: Option<EntityRef>,
}

#[data(extensions("quest.json"))]
struct Quest {
    steps: Vec<Step>,
}

fn main() {}
