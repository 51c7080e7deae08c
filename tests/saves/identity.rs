//! Another game's files are refused.

use ignifx::capture::Data;
use ignifx::prelude::*;
use ignifx::replay::Checks;
use ignifx::snapshot::LoadPolicy;
use ignifx_tests::{code, run};

use crate::files::{nodes, sealed};
use crate::fixture::bodies;

#[component]
struct Namesake {
    gold: u32,
}

fn game(id: Option<&str>) -> AppBuilder {
    id.into_iter().fold(App::builder(), AppBuilder::game_id)
}

fn with_gold(id: Option<&str>, gold: u32) -> App {
    let mut app = game(id).build().unwrap();
    let entity = app.world_mut().spawn("it");
    app.world_mut().add(entity, Namesake { gold }).unwrap();
    app
}

fn gold_after(mut app: App, save: &[u8], policy: LoadPolicy) -> (Option<u16>, u32) {
    let refusal = app.load_from_bytes(save, policy).err().map(|error| error.code().number());
    (refusal, app.world().single::<Namesake>().unwrap().gold)
}

#[test]
fn a_save_is_refused_only_if_both_have_ids_and_they_differ() {
    let (chess, go) = (Some("chess"), Some("go"));
    for (old, new, expected) in [
        (chess, chess, (None, 7)),
        (chess, None, (None, 7)),
        (None, go, (None, 7)),
        (chess, go, (Some(2809), 0)),
    ] {
        let save = with_gold(old, 7).save_to_bytes().unwrap();
        let lenient = LoadPolicy::default().drop_unknown();
        assert_eq!(gold_after(with_gold(new, 0), &save, lenient), expected);
    }
}

#[test]
fn so_is_a_recording() {
    let mut app = game(Some("chess")).build().unwrap();
    app.start_recording(Checks::None).unwrap();
    run(&mut app, 1);
    let recording = app.stop_recording().unwrap();
    assert_eq!(game(None).replay(recording.clone()).build().unwrap().replay_frames_left(), 1);
    assert_eq!(code(game(Some("go")).replay(recording).build()), 2809);
}

/// The save as a crate of another name would have written it.
fn from_another_crate(save: &[u8]) -> Vec<u8> {
    fn rename(name: &mut std::borrow::Cow<'static, str>) {
        if let Some(rest) = name.strip_prefix("saves::") {
            *name = format!("other::{rest}").into();
        }
    }
    let Data::Record(mut sections) = bodies(save).next().unwrap() else {
        unreachable!("a save is a record")
    };
    // The other tests' resources have ids, by which this program would know its own save.
    sections.iter_mut().find(|it| it.0 == "resources").unwrap().1 = Data::Record(Vec::new());
    let world = &mut sections.iter_mut().find(|it| it.0 == "world").unwrap().1;
    if let Data::Record(tables) = world
        && let Some((_, Data::Record(types))) = tables.iter_mut().find(|it| it.0 == "types")
    {
        types.iter_mut().for_each(|it| rename(&mut it.0));
    }
    let mut leaves = Vec::new();
    nodes(world, &mut leaves);
    for leaf in leaves {
        if let Data::Text(name) = leaf {
            rename(name);
        }
    }
    sealed(1, &rmp_serde::to_vec(&Data::Record(sections)).unwrap())
}

#[test]
fn a_namesake_in_another_crate_takes_an_id_or_a_lenient_policy() {
    let strict = LoadPolicy::default();
    for (id, policy, expected) in [
        (None, strict, (Some(2809), 0)),
        (None, strict.drop_unknown(), (None, 7)),
        (Some("chess"), strict, (None, 7)),
    ] {
        let save = from_another_crate(&with_gold(id, 7).save_to_bytes().unwrap());
        assert_eq!(gold_after(with_gold(id, 0), &save, policy), expected);
    }
}
