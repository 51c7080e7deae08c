//! Plays a cutscene from a list of commands.
use ignifx::prelude::*;

#[derive(Clone, Capture)]
enum Step {
    Say { who: String, text: String },
    Move(Vec3, f32),
    Wait(f32),
}

#[script]
pub struct Cutscene {
    steps: Vec<Step>,
}

#[script]
impl Cutscene {
    fn start(&mut self, cx: &mut Ctx) {
        self.steps = vec![
            Step::Say { who: "King".into(), text: "Come closer.".into() },
            Step::Move(Vec3::Z * 3.0, 0.5),
            Step::Wait(0.2),
            Step::Say { who: "Hero".into(), text: "Sire.".into() },
        ];
        self.start_coroutine(cx, Self::play());
    }

    coroutine!(
        fn play(&mut self, cx: &mut Ctx) {
            for step in &self.steps {
                match step {
                    Step::Say { who, text } => {
                        println!("{who}: {text}");
                        yield wait_seconds(0.03 * text.len() as f32);
                    }
                    Step::Move(to, seconds) => {
                        yield tween!(Transform.local_position => *to, *seconds);
                        println!("arrived at {to}");
                    }
                    Step::Wait(seconds) => yield wait_seconds(*seconds),
                }
            }
            println!("the end, at {}", cx.position());
        }
    );
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("Cutscene");
    world.add(entity, Cutscene::default()).unwrap();
}
