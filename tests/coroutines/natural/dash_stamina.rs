//! Dashes while there is stamina, which a sibling holds.
use ignifx::prelude::*;

#[component]
pub struct Stamina {
    #[field(default = 50.0)]
    value: f32,
}

#[script(requires(Stamina))]
pub struct Dasher {
    dashing: bool,
}

#[script]
impl Dasher {
    fn update(&mut self, cx: &mut Ctx, stamina: &mut Stamina, dt: f32) {
        if self.dashing {
            return;
        }
        stamina.value += 40.0 * dt;
        if stamina.value >= 40.0 {
            self.dashing = true;
            let direction = cx.forward();
            self.start_coroutine(cx, Self::dash(direction));
        }
    }

    coroutine!(
        fn dash(&mut self, cx: &mut Ctx, stamina: &mut Stamina, direction: Vec3) {
            for _ in 0..4 {
                stamina.value -= 10.0;
                cx.translate(direction * 0.5);
                yield wait_fixed_update();
            }
            println!("dashed to {:.1}, stamina {:.0}", cx.position().z, stamina.value);
            yield wait_seconds(0.2);
            self.dashing = false;
        }
    );
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("Dasher");
    world.add(entity, Dasher::default()).unwrap();
}
