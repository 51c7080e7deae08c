//! Reveals a line of text one letter at a time.
use ignifx::prelude::*;

#[script]
pub struct Typewriter {
    #[field(default = "Hi, hero. Go!")]
    full_text: String,
    #[field(default = 0.05)]
    delay: f32,
    shown: String,
}

#[script]
impl Typewriter {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::type_text());
    }

    coroutine!(
        fn type_text(&mut self) {
            self.shown.clear();
            for letter in self.full_text.chars() {
                self.shown.push(letter);
                println!("{}", self.shown);
                let pause =
                    if matches!(letter, '.' | ',' | '!') { self.delay * 4.0 } else { self.delay };
                yield wait_seconds(pause);
            }
        }
    );
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("Typewriter");
    world.add(entity, Typewriter::default()).unwrap();
}
