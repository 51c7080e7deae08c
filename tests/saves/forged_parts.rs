//! Whatever a file says of the engine's own subsystems, it is refused or the game runs.

use ignifx::Code;
use ignifx::capture::Data;
use ignifx::prelude::*;
use ignifx_tests::{Log, run};

use crate::files::{nodes, sealed};
use crate::fixture::bodies;
use crate::{assets, scenes, states, tweens};

/// Puts odd values in place of those under one key of the save's `parts`.
fn forge_each(part: &str, game: impl Fn() -> AppBuilder, frames: usize) {
    let mut app = game().build().unwrap();
    run(&mut app, frames as _);
    let good = bodies(&app.save_to_bytes().unwrap()).next().unwrap();
    let odd =
        [Data::Int(0), Data::Int(3), Data::Int(u64::MAX.into()), Data::Null, Data::F32(f32::NAN)];
    let count = leaves(&mut good.clone(), part).len() * odd.len();
    let cases = std::env::var("IGNIFX_FORGERIES").map_or(40, |it| it.parse().unwrap());
    let mut noticed = 0;
    for case in (0..count).step_by((count / cases / odd.len()) * odd.len() + 1) {
        let mut forged = good.clone();
        *leaves(&mut forged, part)[case / odd.len()] = odd[case % odd.len()].clone();
        let (panics, bytes) = (Log::default(), sealed(1, &rmp_serde::to_vec(&forged).unwrap()));
        let heard = panics.clone();
        let builder = App::builder().assets(options(&app)).on_error(move |failure| {
            if failure.error.code() == Code::PANIC {
                heard.push(failure);
            }
        });
        let mut other = builder.build().unwrap();
        match other.load_from_bytes(&bytes, Default::default()) {
            // Damaged physics tables are rebuilt from the components, and that is reported.
            Ok(report) => noticed += report.changes.len(),
            Err(error) => {
                assert_ne!(error.code(), Code::PANIC, "{part} {case}: {error}");
                noticed += 1;
            }
        }
        run(&mut other, 3);
        _ = other.world().scene_to_text(other.world().active_scene());
        other.shut_down().unwrap();
        assert_eq!(panics.take(), [""; 0], "{part} {case}");
    }
    assert!(noticed > 0, "{part}");
}

fn options(app: &App) -> AssetOptions {
    AssetOptions::new().root(app.world().assets().root().clone()).workers(0)
}

fn leaves<'a>(save: &'a mut Data, part: &str) -> Vec<&'a mut Data> {
    let inner = ["parts", part].into_iter().fold(save, |data, key| match data {
        Data::Record(fields) => &mut fields.iter_mut().find(|it| it.0 == key).unwrap().1,
        _ => unreachable!("a save is a record"),
    });
    let mut found = Vec::new();
    nodes(inner, &mut found);
    found
}

#[test]
fn tweens_states_and_input() {
    forge_each("tweens", tweens::dance, 4);
    forge_each("states", states::game, 4);
    forge_each("input", App::builder, 1);
}

#[test]
fn scenes_and_assets() {
    let folder = scenes::folder();
    forge_each("scenes", || scenes::harbour(folder.path()), 4);
    forge_each("madeAssets", || assets::library().system(Phase::Update, assets::browse), 5);
}

coroutine!(
    #[saved]
    fn count_beats(world: &mut World) {
        let mut beat = world.every(0.01);
        for (index, _) in (0..9).enumerate() {
            yield beat.tick();
            world.spawn(index.to_string());
        }
    }
);

#[test]
fn no_count_that_a_coroutine_holds_overflows() {
    let mut app = App::headless();
    app.coroutines().start(count_beats());
    run(&mut app, 2);
    let Data::Record(good) = bodies(&app.save_to_bytes().unwrap()).next().unwrap() else {
        unreachable!("a save is a record")
    };
    let mut loaded = 0;
    for at in 0.. {
        let (mut forged, mut leaves) = (good.clone(), Vec::new());
        nodes(&mut forged.iter_mut().find(|it| it.0 == "coroutines").unwrap().1, &mut leaves);
        let Some(leaf) = leaves.get_mut(at) else { break };
        **leaf = Data::Int(u64::MAX.into());
        let file = sealed(1, &rmp_serde::to_vec(&Data::Record(forged)).unwrap());
        let mut other = App::builder().strict().build().unwrap();
        if other.load_from_bytes(&file, Default::default()).is_ok() {
            loaded += 1;
            other.coroutines().start(count_beats());
            run(&mut other, 3);
        }
    }
    assert!(loaded > 2, "{loaded}");
}

#[cfg(feature = "physics")]
#[test]
fn physics() {
    use crate::physics::{meddle, yard};
    forge_each("physics", || yard().system(Phase::PreRender, meddle), 6);
}

#[cfg(feature = "physics")]
#[test]
fn joints() {
    use crate::joints::{gate, meddle};
    forge_each("physics", || gate().system(Phase::PreRender, meddle), 3);
}
