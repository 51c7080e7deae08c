//! The order of a script's callbacks, from its first frame to its last.

use ignifx::prelude::*;

#[script]
struct Mayfly;

#[script]
impl Mayfly {
    fn awake(&mut self) {
        println!("awake");
    }

    fn on_enable(&mut self) {
        println!("on_enable");
    }

    fn start(&mut self) {
        println!("start");
    }

    fn fixed_update(&mut self, dt: f32) {
        println!("fixed_update, {dt:.3} s");
    }

    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        println!("update, {dt:.3} s");
        if cx.time().frame_count() == 2 {
            cx.destroy_entity();
        }
    }

    fn late_update(&mut self) {
        println!("late_update");
    }

    fn on_disable(&mut self) {
        println!("on_disable");
    }

    fn on_destroy(&mut self) {
        println!("on_destroy");
    }
}

fn main() -> Result {
    let mut app = App::headless();
    let mayfly = app.world_mut().spawn("Mayfly");
    app.world_mut().add(mayfly, Mayfly)?;
    for frame in 1..=2 {
        println!("-- frame {frame}");
        app.step(1.0 / 30.0)?;
    }
    Ok(())
}
