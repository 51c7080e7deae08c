//! The game's screens.

use ignifx::prelude::*;

use crate::rewind::Timeless;

/// Waits for the player.
#[state(scene = scene!("assets/title.scene.json"))]
pub struct Title;

#[state]
impl Title {
    fn update(&mut self, cx: &mut Ctx) {
        if cx.input().pressed(Key::Enter) {
            cx.change_state(Playing::default());
        } else if cx.input().pressed(Key::Escape) {
            cx.quit();
        }
    }
}

/// The temple. A mistake in its file, or in a prefab that it names, fails the build.
#[state(scene = scene!("assets/temple.scene.json"), visible_when_covered, update_when_paused)]
pub struct Playing {
    seconds: f32,
}

#[state]
impl Playing {
    fn update(&mut self, cx: &mut Ctx, dt: f32) {
        self.seconds += dt;
        if cx.input().pressed(Key::Escape) {
            // Paused frames stay out of the history, so no rewind leads back into the menu.
            cx.time_mut().pause();
            cx.push_state(Paused);
        }
    }
}

/// Holds the game still.
#[state(scene = scene!("assets/screens/pause.scene.json"), update_when_paused)]
pub struct Paused;

#[state]
impl Paused {
    fn update(&mut self, cx: &mut Ctx) {
        if cx.input().pressed(Key::Escape) {
            cx.pop_state();
        } else if cx.input().pressed(Key::Q) {
            cx.change_state(Ending { is_won: false });
        }
    }

    fn on_destroy(&mut self, cx: &mut Ctx) {
        cx.time_mut().resume();
    }
}

/// Shows how it went.
#[state(scene = scene!("assets/screens/ending.scene.json"), update_when_paused)]
pub struct Ending {
    /// Whether the thief has the Hourglass.
    pub is_won: bool,
}

#[state]
impl Ending {
    fn update(&mut self, cx: &mut Ctx) {
        if cx.input().pressed(Key::Enter) {
            cx.time_mut().resume();
            cx.clear_states();
            cx.push_state(Title);
        }
    }
}

/// Writes the outcome on the last screen, or prints it where there is no screen.
#[script(type_id = "hourglass/Outcome", update_when_paused)]
struct Outcome {
    #[field]
    heading: ComponentRef<HudText>,
    #[field]
    score: ComponentRef<HudText>,
}

#[script]
impl Outcome {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        let is_won = cx.single::<Ending>()?.is_won;
        let heading = if is_won { "The Hourglass is yours" } else { "Out of time" };
        let (seconds, timeless) = (cx.single::<Playing>()?.seconds, cx.resource::<Timeless>());
        let (keys, sand) = (timeless.keys.len(), timeless.sand_spent);
        let score = format!("{keys} of 4 keys in {seconds:.0} s, for {sand:.1} s of sand.");
        if cx.is_headless() {
            println!("{heading}: {score}");
            cx.quit();
        }
        self.heading.require(cx)?.text = heading.into();
        self.score.require(cx)?.text = score;
        Ok(())
    }
}
