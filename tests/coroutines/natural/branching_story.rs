//! Walks a dialogue tree, picking choices at random.
use ignifx::prelude::*;

struct Passage {
    text: &'static str,
    choices: &'static [(&'static str, usize)],
}

static PASSAGES: [Passage; 4] = [
    Passage { text: "A troll blocks the bridge.", choices: &[("Fight", 1), ("Pay", 2)] },
    Passage { text: "He throws you in the river.", choices: &[("Swim", 3)] },
    Passage { text: "He bites the coin and nods.", choices: &[("Cross", 3)] },
    Passage { text: "You reach the far bank.", choices: &[] },
];

#[script]
pub struct Story {}

#[script]
impl Story {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::tell());
    }

    coroutine!(
        fn tell(cx: &mut Ctx) {
            let mut current = Some(0);
            while let Some(index) = current {
                let passage = &PASSAGES[index];
                println!("{}", passage.text);
                yield wait_seconds(0.4);
                current = cx.random().pick(passage.choices).map(|&(label, next)| {
                    println!("> {label}");
                    next
                });
            }
            println!("The end");
        }
    );
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("Story");
    world.add(entity, Story::default()).unwrap();
}
