use ignifx::prelude::*;

#[script]
struct Boss {
    hp: i32,
}

#[script]
impl Boss {
    coroutine!(
        fn fight(&mut self) {
            let hp = &self.hp;
            yield wait_until(|| *hp < 5);
        }
    );
}

fn main() {}
