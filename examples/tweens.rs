//! A door that springs open, waits, and drops shut.

use ignifx::prelude::*;

#[script]
struct Door {
    #[field(default = 3.0)]
    height: f32,
    swing: TweenHandle,
}

#[script]
impl Door {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        let open = tween!(Transform.local_position.y => self.height, 0.6).ease(Ease::BackOut);
        let shut = tween!(Transform.local_position.y => 0.0, 1.0).ease(Ease::BounceOut).delay(0.3);
        self.swing = cx.tween(open.then(shut))?;
        Ok(())
    }

    fn late_update(&mut self, cx: &mut Ctx) {
        let height = cx.position().y;
        println!("{height:5.2} {:>1$}", "#", 1 + (height * 10.0) as usize);
        if self.swing.is_done(cx) {
            cx.quit();
        }
    }
}

fn main() -> Result {
    let mut app = App::headless();
    let door = app.world_mut().spawn("Door");
    app.world_mut().add(door, Door::default())?;
    while !app.world().quit_requested() {
        app.step(0.1)?;
    }
    Ok(())
}
