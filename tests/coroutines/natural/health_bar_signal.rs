//! A health bar follows a health component's signals.
use ignifx::prelude::*;

#[script]
pub struct Health {
    #[init(100)]
    hp: i32,
    changed: Signal<(i32, i32)>,
    died: Signal<()>,
    timer: f32,
}

#[script]
impl Health {
    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        self.timer += dt;
        if self.timer >= 0.3 && self.hp > 0 {
            self.timer = 0.0;
            let old = self.hp;
            self.hp -= 25;
            self.changed.emit(cx, (old, self.hp));
            if self.hp <= 0 {
                self.died.emit(cx, ());
            }
        }
    }
}

#[script(requires(Health))]
pub struct HealthBar {
    fill: f32,
}

#[script]
impl HealthBar {
    fn start(&mut self, cx: &mut Ctx) {
        let health = cx.get::<Health>().unwrap();
        self.connect(cx, &health.changed, Self::on_changed);
        self.connect(cx, &health.died, |this, _, _| println!("dead, bar at {}", this.fill));
    }

    fn on_changed(&mut self, _cx: &mut Ctx, &(old, new): &(i32, i32)) {
        self.fill = new as f32 / 100.0;
        println!("{old} -> {new} [{}]", "#".repeat(new as usize / 10));
    }
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("HealthBar");
    world.add(entity, HealthBar::default()).unwrap();
}
