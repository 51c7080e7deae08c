//! Clears matches, drops gems and refills until the board is still.
use ignifx::prelude::*;

const SIZE: usize = 4;

#[script]
pub struct Board {
    #[init([[1, 1, 1, 2], [2, 3, 2, 3], [3, 2, 2, 2], [1, 3, 1, 3]].map(|row| row.map(Some)))]
    gems: [[Option<u8>; SIZE]; SIZE],
    score: usize,
}

#[script]
impl Board {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::resolve());
    }

    fn find_matches(&self) -> Vec<(usize, usize)> {
        let mut found = Vec::new();
        for (y, row) in self.gems.iter().enumerate() {
            for (x, run) in row.windows(3).enumerate() {
                if run[0].is_some() && run[0] == run[1] && run[1] == run[2] {
                    found.extend((x..x + 3).map(|x| (x, y)));
                }
            }
        }
        found
    }

    coroutine!(
        fn resolve(&mut self, cx: &mut Ctx) {
            for chain in 1.. {
                let matches = self.find_matches();
                if matches.is_empty() {
                    break;
                }
                for &(x, y) in &matches {
                    self.gems[y][x] = None;
                    yield;
                }
                self.score += matches.len() * chain;
                println!("chain {chain}: score {}", self.score);
                for x in 0..SIZE {
                    let mut column: Vec<_> = self.gems.iter().filter_map(|row| row[x]).collect();
                    for y in (0..SIZE).rev() {
                        self.gems[y][x] = column.pop().or_else(|| Some(cx.random().range(1..=5)));
                    }
                    yield wait_seconds(0.05);
                }
            }
            println!("board is still");
        }
    );
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("Board");
    world.add(entity, Board::default()).unwrap();
}
