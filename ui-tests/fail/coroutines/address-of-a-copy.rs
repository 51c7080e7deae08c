use ignifx::prelude::*;

#[script]
struct League {
    teams: Vec<String>,
}

#[script]
impl League {
    coroutine!(
        fn play(&mut self) {
            for home in &self.teams {
                for away in &self.teams {
                    if !std::ptr::eq(home, away) {
                        yield wait_seconds(1.0);
                    }
                }
            }
        }
    );
}

fn main() {}
