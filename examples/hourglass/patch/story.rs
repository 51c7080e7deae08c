//! The places to save at, and what a player sees of the last room. Both builds have this.

use ignifx::prelude::*;

use crate::{Enemy, Hud, Player, Warden};

/// A coroutine with those that it is in, the lines begun by then, and the round so far.
pub type Place = (&'static str, usize, Option<Round>);
/// The Warden's lives as it began, and the waves that he has sent in it.
pub type Round = (u32, u32);

/// In the order that the demo reaches them.
pub const PLACES: [Place; 20] = [
    ("hunt/leap", 0, None),
    ("guard/aim", 0, None),
    ("fall", 0, None),
    ("play/show", 0, None),
    ("play", 0, None),
    ("play/say", 1, None),
    ("play/say", 2, None),
    ("play/say", 3, None),
    ("play/show", 3, None),
    ("fight/slam/aim", 3, Some((3, 0))),
    ("fight/slam", 3, Some((3, 1))),
    ("fight/slam/leap", 3, Some((3, 1))),
    ("fight/slam", 3, Some((3, 2))),
    ("fight/reel", 3, Some((3, 2))),
    ("fight/leap", 3, Some((3, 2))),
    ("fight/slam/leap", 3, Some((2, 0))),
    ("fight", 3, Some((2, 2))),
    ("fight/slam", 3, Some((1, 3))),
    ("fight/reel", 3, Some((1, 3))),
    ("play/say", 4, Some((1, 3))),
];

/// Each running coroutine, as a [`Place`] names it.
pub fn running(world: &World) -> Vec<String> {
    let chains = world.running_coroutines().map(|it| [vec![it.site], it.inner].concat());
    chains.map(|sites| Vec::from_iter(sites.iter().map(|it| it.name)).join("/")).collect()
}

pub fn grains(world: &World) -> usize {
    world.find_all_by_name("Grain").count()
}

pub fn warden(world: &World) -> Option<&Enemy> {
    world.get(world.single_entity::<Warden>().ok()?)
}

/// What has happened so far. It is kept outside the game, so no load can mend it.
#[derive(Default)]
pub struct Story {
    /// Each line of the Warden's, as far as it was spelt out.
    pub lines: Vec<String>,
    pub rounds: Vec<Round>,
}

/// Runs a frame, and adds to the story.
pub fn step(app: &mut App, story: &mut Story) -> Result {
    let words = |world: &World| world.single::<Hud>().map_or(String::new(), |it| it.words.clone());
    let hurts = |world: &World| warden(world).is_some_and(|it| it.hurts);
    let (said, did_hurt) = (words(app.world()), hurts(app.world()));
    let waves = Vec::from_iter(app.world().find_all_by_name("Wave"));
    app.step(app.time().fixed_delta_time())?;

    let (world, says) = (app.world(), words(app.world()));
    // Until the cutscene, the words are those of signs.
    let has_begun = world.single::<Player>().is_ok_and(|it| it.is_watching);
    if (has_begun || !story.lines.is_empty()) && !says.is_empty() && says != said {
        if !said.is_empty() && says.starts_with(&said) {
            story.lines.pop();
        }
        story.lines.push(says);
    }
    if hurts(world) && !did_hurt {
        story.rounds.extend(warden(world).map(|it| (it.lives, 0)));
    }
    if let Some((_, sent)) = story.rounds.last_mut() {
        *sent += world.find_all_by_name("Wave").filter(|it| !waves.contains(it)).count() as u32;
    }
    Ok(())
}
