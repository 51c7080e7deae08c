//! Searches a weighted grid step by step, then walks the path.
use ignifx::prelude::*;
use std::cmp::Reverse;
use std::collections::{BinaryHeap, HashMap};

const COST: [[u32; 3]; 3] = [[1, 9, 1], [1, 9, 1], [1, 1, 1]];

#[script]
pub struct Pathfinder {}

#[script]
impl Pathfinder {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::travel((0, 0), (2, 0)));
    }

    coroutine!(
        fn travel(&mut self, cx: &mut Ctx, start: (usize, usize), goal: (usize, usize)) {
            let mut open = BinaryHeap::new();
            let mut came_from = HashMap::new();
            open.push(Reverse((0, start)));
            while let Some(Reverse((cost, cell))) = open.pop() {
                if cell == goal {
                    println!("found, cost {cost}");
                    break;
                }
                let (x, y) = cell;
                for next in [(x + 1, y), (x.wrapping_sub(1), y), (x, y + 1), (x, y.wrapping_sub(1))]
                {
                    if next.0 < 3 && next.1 < 3 && next != start && !came_from.contains_key(&next) {
                        came_from.insert(next, cell);
                        open.push(Reverse((cost + COST[next.1][next.0], next)));
                    }
                }
                yield;
            }
            let mut path = vec![goal];
            while let Some(&previous) = came_from.get(path.last().unwrap()) {
                path.push(previous);
            }
            for (x, y) in path.into_iter().rev() {
                cx.set_position(Vec3::new(x as f32, 0.0, y as f32));
                println!("step to {x}, {y}");
                yield wait_seconds(0.1);
            }
        }
    );
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("Pathfinder");
    world.add(entity, Pathfinder::default()).unwrap();
}
