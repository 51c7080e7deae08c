//! Pops in each child button, one after another.
use ignifx::prelude::*;

#[script]
pub struct Menu {}

#[script]
impl Menu {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, Self::reveal());
    }

    coroutine!(
        fn reveal(&mut self, cx: &mut Ctx) -> Result {
            for child in cx.children(cx.entity()) {
                println!("showing {}", cx.name(child).unwrap_or("?"));
                yield tween!(Transform.local_scale => Vec3::ONE, 0.2).ease(Ease::BackOut).on(child);
            }
            println!("menu ready");
            Ok(())
        }
    );
}

pub fn setup(world: &mut World) {
    let menu = world.spawn("Menu");
    for label in ["Play", "Options", "Quit"] {
        world.build_entity().name(label).parent(menu).scale(Vec3::ZERO).spawn().unwrap();
    }
    world.add(menu, Menu {}).unwrap();
}
