//! Loading a level beside only parsing it, and instantiating a prefab beside spawning from code.

mod level;

use std::fmt::Write;
use std::time::Duration;

use ignifx::prelude::*;
use ignifx_benches::{ratio_of_parts, time};

fn loading() {
    let (small, large) = (level::text(10_000), level::text(100_000));
    let compact = level::parse(&large).to_string();
    for (layout, text) in [("canonical", &large), ("minified", &compact)] {
        let label = format!("scenes/load 100,000, {layout} / serde_json");
        ratio_of_parts(&label, 1.2, || time(|| level::load(text)), || time(|| level::parse(text)));
    }
    let label = "scenes/load 100,000 / load 10,000";
    ratio_of_parts(label, 12.0, || time(|| level::load(&large)), || time(|| level::load(&small)));
}

/// Each entity is the child of the one before.
fn chain(count: u32) -> String {
    let mut text =
        r#"{"format": "ignifx.scene", "formatVersion": 1, "entities": [{"uid": "0"}"#.to_owned();
    for number in 1..count {
        write!(text, r#", {{"uid": "{number}", "parent": "{}"}}"#, number - 1).unwrap();
    }
    text + "]}"
}

fn chains() {
    let round_trip = |text: &str| {
        time(|| {
            let app = level::load(text);
            (app.world().scene_to_text(app.world().active_scene()).unwrap(), app)
        })
    };
    let (short, long) = (chain(10_000), chain(100_000));
    let label = "scenes/load and save a chain of 100,000 / of 10,000";
    ratio_of_parts(label, 12.0, || round_trip(&long), || round_trip(&short));
}

/// The time of 100 squads, in a world that has held as many before.
fn round(app: &mut App, mut squad: impl FnMut(&mut World)) -> Duration {
    let taken = time(|| (0..100).for_each(|_| squad(app.world_mut())));
    let world = app.world_mut();
    assert_eq!(world.query::<level::Mover>().count(), 1000);
    let roots: Vec<Entity> = world.roots(world.active_scene()).collect();
    roots.into_iter().for_each(|root| world.destroy(root));
    app.step(0.0).unwrap();
    taken
}

fn instantiating() {
    let (mut ours, mut theirs) = (App::headless(), App::headless());
    let prefab = ours.world().assets().add(Prefab::from_text("squad", level::text(10)).unwrap());
    ratio_of_parts(
        "scenes/instantiate ten entities / spawn them from code",
        2.0,
        || round(&mut ours, |world| _ = world.instantiate(&prefab).spawn().unwrap()),
        || round(&mut theirs, |world| level::spawn_squad(world, 0)),
    );
}

fn main() {
    let filter = std::env::args().skip(1).find(|argument| !argument.starts_with('-'));
    let all: [(&str, fn()); 3] =
        [("loading", loading), ("chains", chains), ("instantiating", instantiating)];
    all.iter()
        .filter(|(name, _)| filter.as_ref().is_none_or(|it| name.contains(it)))
        .for_each(|(_, run)| run());
}
