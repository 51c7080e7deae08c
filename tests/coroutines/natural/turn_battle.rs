//! A turn-based battle between a knight and a slime.
use ignifx::prelude::*;

#[derive(Clone, Default, Capture)]
struct Unit {
    name: String,
    hp: i32,
    attack: i32,
}

#[script]
pub struct Battle {
    player: Unit,
    enemy: Unit,
}

#[script]
impl Battle {
    fn start(&mut self, cx: &mut Ctx) {
        self.player = Unit { name: "Knight".into(), hp: 20, attack: 6 };
        self.enemy = Unit { name: "Slime".into(), hp: 15, attack: 4 };
        self.start_coroutine(cx, Self::fight());
    }

    coroutine!(
        fn fight(&mut self, cx: &mut Ctx) {
            let mut players_turn = true;
            let winner = loop {
                let attacker = if players_turn { &self.player } else { &self.enemy };
                println!("{} attacks!", attacker.name);
                yield wait_seconds(0.2);
                let (attacker, defender) = if players_turn {
                    (&self.player, &mut self.enemy)
                } else {
                    (&self.enemy, &mut self.player)
                };
                defender.hp -= attacker.attack + cx.random().range(0..=2);
                println!("{} has {} hp", defender.name, defender.hp.max(0));
                if defender.hp <= 0 {
                    break attacker.name.clone();
                }
                players_turn = !players_turn;
                yield wait_seconds(0.1);
            };
            println!("{winner} wins");
        }
    );
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("Battle");
    world.add(entity, Battle::default()).unwrap();
}
