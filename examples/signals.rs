//! Three ways for scripts to talk: a call through a trait, a signal, and an event.

use ignifx::prelude::*;

trait Damageable {
    fn hit(&mut self, cx: &mut Ctx, amount: u32);
}

/// An event is any value, and goes to whoever subscribed to its type.
struct Crash;

#[component(implements(Damageable))]
struct Vase {
    #[field(default = 10)]
    strength: u32,
    /// A signal belongs to one object.
    cracked: Signal<u32>,
}

impl Damageable for Vase {
    fn hit(&mut self, cx: &mut Ctx, amount: u32) {
        self.strength = self.strength.saturating_sub(amount);
        self.cracked.emit(cx, self.strength);
        if self.strength == 0 {
            cx.emit(Crash);
            cx.destroy_entity();
        }
    }
}

#[script]
struct Butler;

#[script]
impl Butler {
    fn awake(&mut self, cx: &mut Ctx) -> Result {
        self.connect(cx, cx.single::<Vase>()?.cracked.once(), Self::wince);
        self.subscribe(cx, Self::sweep);
        Ok(())
    }

    fn wince(&mut self, _: &mut Ctx, strength: &u32) {
        println!("A crack! It has {strength} left.");
    }

    fn sweep(&mut self, _: &mut Ctx, _: &Crash) {
        println!("I shall fetch the broom.");
    }
}

fn main() -> Result {
    let mut app = App::headless();
    let world = app.world_mut();
    let (vase, butler) = (world.spawn("Vase"), world.spawn("Butler"));
    world.add(vase, Vase::default())?;
    world.add(butler, Butler)?;
    while app.world().is_alive(vase) {
        app.step(0.1)?;
        app.world_mut().call::<dyn Damageable>(vase, |it, cx| it.hit(cx, 4))?;
    }
    Ok(())
}
