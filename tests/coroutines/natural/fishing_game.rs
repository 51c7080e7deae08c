//! Casts a line, waits for a bite and reels in.
use ignifx::prelude::*;

#[derive(Debug, Clone, Capture)]
struct Fish {
    kind: &'static str,
    kilos: f32,
}

#[script]
pub struct Angler {}

#[script]
impl Angler {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::trip());
    }

    coroutine!(
        fn trip(&mut self, cx: &mut Ctx) {
            let mut bucket = Vec::new();
            for cast in 1..=4 {
                match yield self.cast(cx) {
                    Some(fish) if fish.kilos < 1.0 => {
                        println!("cast {cast}: a small {}, thrown back", fish.kind)
                    }
                    Some(fish) => {
                        println!("cast {cast}: {} of {:.1} kg", fish.kind, fish.kilos);
                        bucket.push(fish);
                    }
                    None => println!("cast {cast}: nothing"),
                }
            }
            println!("{:.1} kg in all", bucket.iter().map(|fish| fish.kilos).sum::<f32>());
        }

        fn cast(&mut self, cx: &mut Ctx) -> Option<Fish> {
            yield wait_seconds(cx.random().range(0.1..0.4));
            if cx.random().chance(0.25) {
                return None;
            }
            let kind = *cx.random().pick(&["perch", "pike", "carp"])?;
            yield wait_seconds(0.2);
            Some(Fish { kind, kilos: cx.random().range(0.5..4.0) })
        }
    );
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("Angler");
    world.add(entity, Angler::default()).unwrap();
}
