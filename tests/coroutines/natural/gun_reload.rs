//! A gun fires until it is empty, and reloads from a sibling ammo pouch.
use ignifx::prelude::*;

#[component]
pub struct Pouch {
    #[field(default = 5)]
    rounds: u32,
}

#[script(requires(Pouch))]
pub struct Gun {
    #[field(default = 3)]
    clip_size: u32,
    #[init(3)]
    loaded: u32,
    reloading: bool,
    cooldown: f32,
}

#[script]
impl Gun {
    fn update(&mut self, cx: &mut Ctx, pouch: &Pouch, dt: f32) {
        self.cooldown -= dt;
        if self.reloading || self.cooldown > 0.0 {
            return;
        }
        if self.loaded > 0 {
            self.loaded -= 1;
            self.cooldown = 0.15;
            println!("bang ({} left)", self.loaded);
        } else if pouch.rounds > 0 {
            self.reloading = true;
            self.start_coroutine(cx, Self::reload());
        }
    }

    coroutine!(
        fn reload(&mut self, cx: &mut Ctx, pouch: &mut Pouch) {
            println!("{} reloading", cx.entity_name());
            yield wait_seconds(0.4);
            let taken = (self.clip_size - self.loaded).min(pouch.rounds);
            pouch.rounds -= taken;
            self.loaded += taken;
            self.reloading = false;
            println!("loaded {taken}, {} in the pouch", pouch.rounds);
        }
    );
}

pub fn setup(world: &mut World) {
    let gun = world.spawn("Pistol");
    world.add(gun, Gun::default()).unwrap();
}
