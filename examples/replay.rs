//! Records a few frames of play, and plays them again in another app.

use ignifx::prelude::*;
use ignifx::replay::Checks;

#[script]
struct Gambler;

#[script]
impl Gambler {
    fn update(&mut self, cx: &mut Ctx) {
        if cx.input().pressed(Key::Space) {
            println!("frame {}: rolls {}", cx.time().frame_count(), cx.random().range(1..=6));
        }
    }
}

fn game() -> AppBuilder {
    App::builder().setup(|world| {
        let gambler = world.spawn("Gambler");
        world.add(gambler, Gambler).map(drop)
    })
}

fn main() -> Result {
    let mut app = game().seed(7).build()?;
    app.start_recording(Checks::Fields)?;
    for frame in 0..9 {
        if frame % 4 == 0 {
            app.world_mut().input_mut().tap(Key::Space);
        }
        app.step(1.0 / 60.0)?;
    }
    let recording = app.stop_recording().expect("it was started");

    // A difference would fail this, and name its frame and field.
    println!("again:");
    game().replay(recording).build()?.finish_replay()
}
