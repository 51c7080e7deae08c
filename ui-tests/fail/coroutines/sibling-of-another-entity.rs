use ignifx::prelude::*;

#[component]
struct Health {
    points: i32,
}

#[script]
struct Snake;

#[script]
impl Snake {
    pub fn bite(&mut self, cx: &mut Ctx, victim: &mut Health) {
        self.start_coroutine(cx, self.poison(cx, victim));
    }

    coroutine!(
        fn poison(&mut self, cx: &mut Ctx, victim: &mut Health) {
            yield wait_seconds(1.0);
            victim.points -= 1;
        }
    );
}

fn main() {}
