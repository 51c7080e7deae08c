//! The results screen counts up each bonus in turn.
use ignifx::prelude::*;

#[script]
pub struct Results {
    total: u32,
}

#[script]
impl Results {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::tally(vec![300, 120, 500]));
    }

    coroutine!(
        fn tally(&mut self, points: Vec<u32>) {
            let labels = ["Enemies", "Time", "Secrets"];
            for (label, &amount) in labels.iter().zip(&points) {
                for shown in (0..amount).step_by(100) {
                    println!("{label:<8}{shown:>5}");
                    yield;
                }
                println!("{label:<8}{amount:>5}");
                self.total += amount;
                yield wait_seconds(0.2);
            }
            let rank = match self.total {
                900.. => "S",
                500..=899 => "A",
                _ => "B",
            };
            yield wait_seconds(0.3);
            println!("total {}, rank {rank}", self.total);
        }
    );
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("Results");
    world.add(entity, Results::default()).unwrap();
}
