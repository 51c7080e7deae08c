//! Files and saves from an older build.

use ignifx::scene::SceneSource;
use serde::{Deserialize, Serialize};

use super::*;

#[derive(Clone, Debug, PartialEq, Field, Serialize, Deserialize)]
enum Prize {
    Nothing,
    GoldCoins(u64),
    Pair(u8, char),
    Potion { hit_points: i32 },
}

#[derive(Clone, Debug, PartialEq, Field, Serialize, Deserialize)]
struct Spot(i32, i32);

type Contents =
    (Vec<Prize>, BTreeMap<u32, Spot>, BTreeSet<String>, (Duration, Range<u8>, RangeInclusive<i64>));

fn contents() -> Contents {
    let prizes = [Prize::GoldCoins(u64::MAX), Prize::Pair(1, 'x'), Prize::Potion { hit_points: 5 }];
    (
        [Prize::Nothing].into_iter().chain(prizes).collect(),
        [(7, Spot(1, -2))].into(),
        ["a".into()].into(),
        (Duration::new(3, 4), 1..2, -5..=5),
    )
}

#[component(register = false)]
struct SerdeChest {
    #[field(serde, default = contents())]
    contents: Contents,
}

#[component(register = false)]
struct Chest {
    #[field]
    contents: Contents,
}

fn app_with<T: Component>() -> App {
    App::builder().register_as::<T>("test/Chest").strict().build().unwrap()
}

#[test]
fn what_was_stored_through_serde_loads_without_it() {
    let mut old = app_with::<SerdeChest>();
    let chest = old.world_mut().spawn("Chest");
    old.world_mut().add(chest, SerdeChest::default()).unwrap();
    old.step(0.0).unwrap();
    let text = old.world().scene_to_text(old.world().active_scene()).unwrap();

    let mut new = app_with::<Chest>();
    let scene = new.world_mut().load_scene(SceneSource::text("old", text)).unwrap();
    assert!(new.world().scene_warnings(scene).is_empty());
    assert_eq!(new.world().single::<Chest>().unwrap().contents, contents());

    let mut new = app_with::<Chest>();
    new.load_from_bytes(&old.save_to_bytes().unwrap(), Default::default()).unwrap();
    assert_eq!(new.world().single::<Chest>().unwrap().contents, contents());
}

#[component(register = false)]
struct OldChest {
    #[field(default = 90)]
    frames: u32,
    #[field(default = 5)]
    coins: u64,
    #[field(default = (u128::MAX - 1, Duration::MAX))]
    large: (u128, Duration),
}

#[component(register = false, schema_version = 2, migrate = migrate)]
struct NewChest {
    #[field]
    delay: Duration,
    #[field]
    prize: Prize,
    #[field]
    large: (u128, Duration),
}

fn migrate(_: u32, props: &mut Props) {
    let (frames, coins) = (props.remove("frames").unwrap(), props.remove("coins").unwrap());
    props.insert("delay".into(), (frames.as_f64().unwrap() / 60.0).into());
    props.insert("prize".into(), json!({"pair": [coins, "c"]}));
}

#[test]
fn one_migration_serves_files_and_saves_and_rounds_nothing() {
    let mut old = app_with::<OldChest>();
    let chest = old.world_mut().spawn("Chest");
    old.world_mut().add(chest, OldChest::default()).unwrap();
    old.step(0.0).unwrap();
    let text = old.world().scene_to_text(old.world().active_scene()).unwrap();
    let bare = text.replace(&format!("\"{}\"", u128::MAX - 1), &(u128::MAX - 1).to_string());
    assert_ne!(bare, text);

    let mut apps = [(); 3].map(|()| app_with::<NewChest>());
    apps[0].world_mut().load_scene(SceneSource::text("old", text)).unwrap();
    apps[1].world_mut().load_scene(SceneSource::text("old", bare)).unwrap();
    apps[2].load_from_bytes(&old.save_to_bytes().unwrap(), Default::default()).unwrap();
    for app in apps {
        let chest = app.world().single::<NewChest>().unwrap();
        assert_eq!(
            (chest.delay, &chest.prize),
            (Duration::from_millis(1500), &Prize::Pair(5, 'c'))
        );
        assert_eq!(chest.large, OldChest::default().large);
    }
}
