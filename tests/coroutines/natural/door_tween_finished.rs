//! A door swings open, and closes when its tween says it has finished.
use ignifx::prelude::*;

#[script]
pub struct Door {
    swing: Option<TweenHandle>,
    is_open: bool,
    swings: u32,
}

#[script]
impl Door {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        self.toggle(cx)
    }

    fn toggle(&mut self, cx: &mut Ctx) -> Result {
        if let Some(old) = self.swing.take() {
            old.stop(cx);
        }
        let angle: f32 = if self.is_open { 0.0 } else { 90.0 };
        let handle = cx.tween(
            tween!(Transform.local_rotation => Quat::from_rotation_y(angle.to_radians()), 0.4),
        )?;
        self.connect(cx, handle.completed(cx), |this, cx, _| {
            this.is_open = !this.is_open;
            this.swings += 1;
            println!("door is {}", if this.is_open { "open" } else { "shut" });
            if this.swings < 4 {
                this.toggle(cx)?;
            }
            Ok(())
        });
        self.swing = Some(handle);
        Ok(())
    }
}

pub fn setup(world: &mut World) {
    let entity = world.spawn("Door");
    world.add(entity, Door::default()).unwrap();
}
