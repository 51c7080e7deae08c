//! A level that stands still while a pause menu covers it.

use ignifx::prelude::*;

#[state]
struct Level {
    seconds: f32,
}

#[state]
impl Level {
    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        self.seconds += dt;
        println!("{:.1} s into the level", self.seconds);
        if cx.input().pressed(Key::Escape) {
            cx.push_state(Paused);
        }
    }
}

#[state]
struct Paused;

#[state]
impl Paused {
    fn update(&mut self, cx: &mut Ctx) {
        println!("paused");
        if cx.input().pressed(Key::Escape) {
            cx.pop_state();
        }
    }
}

fn main() -> Result {
    let mut app = App::builder().initial_state::<Level>().build()?;
    for frame in 1..=8 {
        if frame % 3 == 0 {
            app.world_mut().input_mut().tap(Key::Escape);
        }
        app.step(0.1)?;
    }
    Ok(())
}
