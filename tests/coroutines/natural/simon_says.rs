//! Plays a growing sequence of colours, and checks a bot's answer.
use ignifx::prelude::*;

const COLOURS: &[&str] = &["red", "green", "blue", "yellow"];

#[script]
pub struct Simon {
    sequence: Vec<usize>,
}

#[script]
impl Simon {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::game());
    }

    coroutine!(
        fn game(&mut self, cx: &mut Ctx) {
            loop {
                self.sequence.push(cx.random().range(0..COLOURS.len()));
                for index in self.sequence.iter().copied() {
                    println!("flash {}", COLOURS[index]);
                    yield wait_seconds(0.1);
                }
                if !(yield self.listen()) {
                    break;
                }
                println!("correct");
            }
            println!("game over in round {}", self.sequence.len());
        }

        fn listen(&mut self) -> bool {
            for i in 0..self.sequence.len() {
                yield wait_seconds(0.1);
                let answer = if i < 2 { self.sequence[i] } else { (self.sequence[i] + 1) % 4 };
                if answer != self.sequence[i] {
                    return false;
                }
            }
            true
        }
    );
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("Simon");
    world.add(entity, Simon::default()).unwrap();
}
