//! Named actions, worked here by injected keys as a test or a replay would.

use ignifx::prelude::*;

#[script]
struct Runner {
    dashes: u32,
}

#[script]
impl Runner {
    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        cx.translate(cx.input().axis2("move").extend(0.0) * dt);
    }

    fn fixed_update(&mut self, cx: &mut Ctx) {
        // One step sees each press, however many steps the frame runs.
        if cx.input().fixed().pressed("dash") {
            self.dashes += 1;
        }
    }
}

fn main() -> Result {
    let mut app = App::builder().action("dash", (Key::ShiftLeft, PadButton::East)).build()?;
    let runner = app.world_mut().spawn("Runner");
    app.world_mut().add(runner, Runner::default())?;

    app.world_mut().input_mut().press(Key::D).tap(Key::ShiftLeft);
    for _ in 0..20 {
        app.step(0.05)?;
    }
    let dashes = app.world().single::<Runner>()?.dashes;
    println!("at {:.2} after {dashes} dash", app.world().world_position(runner)?);
    Ok(())
}
