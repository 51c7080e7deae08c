//! A forge works through its queue of orders.
use ignifx::prelude::*;
use std::collections::{HashMap, VecDeque};

#[derive(Clone, Capture)]
struct Recipe {
    name: String,
    needs: Vec<(String, u32)>,
    seconds: f32,
}

#[script]
pub struct Forge {
    queue: VecDeque<Recipe>,
    stock: HashMap<String, u32>,
}

#[script]
impl Forge {
    fn start(&mut self, cx: &mut Ctx) {
        self.stock.insert("iron".into(), 5);
        for (name, iron) in [("dagger", 1), ("armour", 9), ("sword", 3)] {
            self.queue.push_back(Recipe {
                name: name.into(),
                needs: vec![("iron".into(), iron)],
                seconds: 0.4,
            });
        }
        self.start_coroutine(cx, Self::work());
    }

    coroutine!(
        fn work(&mut self) {
            'orders: while let Some(Recipe { name, needs, seconds }) = self.queue.pop_front() {
                for (item, amount) in &needs {
                    if self.stock.get(item).copied().unwrap_or(0) < *amount {
                        println!("not enough {item} for {name}");
                        yield wait_seconds(0.1);
                        continue 'orders;
                    }
                }
                for (item, amount) in &needs {
                    *self.stock.get_mut(item).unwrap() -= amount;
                }
                yield wait_seconds(seconds);
                println!("made {name}; iron left {}", self.stock["iron"]);
            }
        }
    );
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("Forge");
    world.add(entity, Forge::default()).unwrap();
}
