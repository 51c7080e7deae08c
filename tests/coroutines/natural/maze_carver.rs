//! Carves a maze by recursive backtracking, a cell a frame.
use ignifx::prelude::*;

#[script]
pub struct Maze {
    #[init(vec![vec![false; 4]; 3])]
    visited: Vec<Vec<bool>>,
}

#[script]
impl Maze {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::carve(0, 0));
    }

    coroutine!(
        fn carve(&mut self, cx: &mut Ctx, x: i32, y: i32) {
            self.visited[y as usize][x as usize] = true;
            let mut directions = [(1, 0), (-1, 0), (0, 1), (0, -1)];
            cx.random().shuffle(&mut directions);
            for (dx, dy) in directions {
                let (nx, ny) = (x + dx, y + dy);
                if nx < 0 || ny < 0 || nx >= 4 || ny >= 3 || self.visited[ny as usize][nx as usize]
                {
                    continue;
                }
                println!("({x}, {y}) -> ({nx}, {ny})");
                yield;
                yield Self::carve(nx, ny).boxed();
            }
        }
    );
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("Maze");
    world.add(entity, Maze::default()).unwrap();
}
