//! Saves a game in the middle of a cutscene, and finishes the cutscene in another app.

use ignifx::prelude::*;

#[script(type_id = "example/Narrator")]
struct Narrator {
    is_finished: bool,
}

#[script]
impl Narrator {
    fn start(&mut self, cx: &mut Ctx) {
        self.start_coroutine(cx, self.tell("Once upon a time"));
    }

    coroutine!(
        #[saved]
        fn tell(&mut self, cx: &mut Ctx, story: &str) {
            for word in story.split(' ') {
                println!("{:.1} s: {word}", cx.time().time());
                yield wait_seconds(0.5);
            }
            self.is_finished = true;
        }
    );
}

fn main() -> Result {
    let mut first = App::headless();
    let narrator = first.world_mut().spawn("Narrator");
    first.world_mut().add(narrator, Narrator::default())?;
    for _ in 0..8 {
        first.step(0.1)?;
    }
    let save = first.save_to_bytes()?;
    println!("saved {} bytes, and loading them into another app", save.len());

    let mut second = App::headless();
    second.load_from_bytes(&save, Default::default())?;
    while !second.world().single::<Narrator>()?.is_finished {
        second.step(0.1)?;
    }
    Ok(())
}
