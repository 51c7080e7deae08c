//! Runs the rounds of a tank duel until one side has two wins.
use ignifx::prelude::*;

#[derive(Clone, Default, Capture)]
struct Tank {
    name: String,
    wins: u32,
}

#[script]
pub struct GameManager {
    tanks: Vec<Tank>,
    round: u32,
}

#[script]
impl GameManager {
    fn start(&mut self, cx: &mut Ctx) {
        self.tanks =
            ["Red", "Blue"].iter().map(|name| Tank { name: name.to_string(), wins: 0 }).collect();
        self.start_coroutine(cx, Self::game_loop());
    }

    fn champion(&self) -> Option<&Tank> {
        self.tanks.iter().find(|tank| tank.wins >= 2)
    }

    coroutine!(
        fn game_loop(&mut self, cx: &mut Ctx) {
            yield self.round_starting();
            let winner = yield self.round_playing(cx);
            self.tanks[winner].wins += 1;
            println!("{} takes the round", self.tanks[winner].name);
            if let Some(champion) = self.champion() {
                println!("{} wins the game", champion.name);
                yield wait_seconds(0.3);
                println!("back to the menu");
            } else {
                self.start_coroutine(cx, Self::game_loop());
            }
        }

        fn round_starting(&mut self) {
            self.round += 1;
            println!("ROUND {}", self.round);
            yield wait_seconds(0.2);
        }

        fn round_playing(&mut self, cx: &mut Ctx) -> usize {
            yield wait_seconds(0.4);
            cx.random().range(0..self.tanks.len())
        }
    );
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("GameManager");
    world.add(entity, GameManager::default()).unwrap();
}
