use ignifx::prelude::*;

#[derive(Field)]
enum Step {
    Wait,
    Reach { goal: (f32, Option<EntityRef>) },
}

#[data(extensions("quest.json"))]
struct Quest {
    steps: Vec<Step>,
}

fn main() {}
