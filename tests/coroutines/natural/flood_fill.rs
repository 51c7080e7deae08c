//! Water spreads over a grid, one cell a frame.
use ignifx::prelude::*;
use std::collections::{HashSet, VecDeque};

const MAP: [&str; 4] = ["..#..", "..#..", ".....", "##.##"];

#[script]
pub struct Flood {}

#[script]
impl Flood {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::fill(IVec2::ZERO));
    }

    fn is_open(&self, cell: IVec2) -> bool {
        (0..5).contains(&cell.x)
            && (0..4).contains(&cell.y)
            && MAP[cell.y as usize].as_bytes()[cell.x as usize] == b'.'
    }

    coroutine!(
        fn fill(&mut self, start: IVec2) {
            let mut frontier = VecDeque::from([(start, 0)]);
            let mut seen = HashSet::new();
            seen.insert(start);
            while let Some((cell, depth)) = frontier.pop_front() {
                println!("wet {cell} at depth {depth}");
                for offset in [IVec2::X, IVec2::NEG_X, IVec2::Y, IVec2::NEG_Y] {
                    let next = cell + offset;
                    if self.is_open(next) && seen.insert(next) {
                        frontier.push_back((next, depth + 1));
                    }
                }
                yield;
            }
            println!("filled {} cells", seen.len());
        }
    );
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("Flood");
    world.add(entity, Flood::default()).unwrap();
}
