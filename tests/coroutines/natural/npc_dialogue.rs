//! An innkeeper says her lines through a sub-coroutine.
use ignifx::prelude::*;

#[script]
pub struct Innkeeper {
    #[init(vec!["Welcome, traveller.".to_string(), "A room is ten gold.".to_string()])]
    lines: Vec<String>,
    spoken: u32,
}

#[script]
impl Innkeeper {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::talk());
    }

    coroutine!(
        fn talk(&mut self, cx: &mut Ctx) {
            for line in self.lines.clone() {
                yield self.say(&line);
            }
            yield self.say("Sleep well.");
            println!("{} said {} lines", cx.entity_name(), self.spoken);
        }

        fn say(&mut self, line: &str) {
            for word in line.split_whitespace() {
                println!("  {word}");
                yield wait_seconds(0.1);
            }
            self.spoken += 1;
        }
    );
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("Innkeeper");
    world.add(entity, Innkeeper::default()).unwrap();
}
