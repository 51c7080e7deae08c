//! A traffic light as a state machine with a coroutine for each state.
use ignifx::prelude::*;

#[derive(Clone, Copy, Debug, Default, Capture)]
enum Lamp {
    #[default]
    Red,
    Green,
    Amber,
}

#[script]
pub struct TrafficLight {
    lamp: Lamp,
}

#[script]
impl TrafficLight {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::run());
    }

    coroutine!(
        fn run(&mut self) {
            loop {
                println!("{:?}", self.lamp);
                self.lamp = match self.lamp {
                    Lamp::Red => {
                        yield wait_seconds(0.5);
                        Lamp::Green
                    }
                    Lamp::Green => {
                        yield wait_seconds(0.4);
                        Lamp::Amber
                    }
                    Lamp::Amber => yield self.blink(2),
                };
            }
        }

        fn blink(&mut self, times: u32) -> Lamp {
            for i in 0..times * 2 {
                println!("  {}", if i % 2 == 0 { "off" } else { "on" });
                yield wait_seconds(0.1);
            }
            Lamp::Red
        }
    );
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("TrafficLight");
    world.add(entity, TrafficLight::default()).unwrap();
}
