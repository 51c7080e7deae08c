//! Achievements listen for kill events.
use ignifx::prelude::*;

pub struct EnemyKilled {
    kind: &'static str,
    points: u32,
}

pub struct Unlocked(String);

#[script]
pub struct Achievements {
    kills: u32,
    score: u32,
}

#[script]
impl Achievements {
    fn awake(&mut self, cx: &mut Ctx) {
        self.subscribe(cx, Self::on_kill);
        self.subscribe(cx, |this, _cx, event: &Unlocked| {
            println!("unlocked {} at {} points", event.0, this.score)
        });
    }

    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(
            cx,
            coroutine!(|cx| {
                for (kind, points) in [("bat", 10), ("bat", 10), ("dragon", 500)] {
                    yield wait_seconds(0.3);
                    cx.emit(EnemyKilled { kind, points });
                }
            }),
        );
    }

    fn on_kill(&mut self, cx: &mut Ctx, event: &EnemyKilled) {
        self.kills += 1;
        self.score += event.points;
        if self.kills == 1 {
            cx.emit(Unlocked("First Blood".into()));
        }
        if event.kind == "dragon" {
            cx.emit(Unlocked(format!("Slayer of the {}", event.kind)));
        }
    }
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("Achievements");
    world.add(entity, Achievements::default()).unwrap();
}
