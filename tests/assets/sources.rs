//! Asset sources of a game's own.

use std::collections::BTreeMap;
use std::io::{self, Read};
use std::sync::{Arc, Mutex};

use ignifx::assets::{AssetReader, AssetRoot, AssetSource};
use ignifx::prelude::*;

use crate::fixture::*;

const CRATE: &str = r#"{"format": "ignifx.scene", "formatVersion": 1, "entities": [{"name": "Crate",
    "components": [{"type": "sources/Label", "props": {"text": {"$asset": "talk/Hello.txt"}}}]}]}"#;
const LEVEL: &str = r#"{"format": "ignifx.scene", "formatVersion": 1, "entities": [
    {"instance": {"scene": {"$asset": "crate.prefab.json"}}}]}"#;

#[component(type_id = "sources/Label")]
struct Label {
    #[field]
    text: Asset<Text>,
}

/// Fails in the way that an address's stem names, and logs what it is asked for.
#[derive(Clone)]
struct Pack {
    files: BTreeMap<&'static str, &'static str>,
    asked: Arc<Mutex<Vec<String>>>,
}

struct Torn {
    panics: bool,
}

impl Read for Torn {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        assert!(!self.panics, "the pack is torn");
        Err(io::Error::other("the pack is torn"))
    }
}

impl AssetSource for Pack {
    fn open(&self, address: &str) -> Result<Option<AssetReader>, LoadError> {
        self.asked.lock().unwrap().push(address.to_owned());
        match address.split('.').next().unwrap() {
            "open-fails" => Err("the pack is torn".into()),
            "open-panics" => panic!("the pack is torn"),
            "read-fails" => Ok(Some(AssetReader::new(Torn { panics: false }, 9))),
            "read-panics" => Ok(Some(AssetReader::new(Torn { panics: true }, 9))),
            "huge" => Ok(Some(AssetReader::new(io::empty(), u64::MAX))),
            _ => Ok(self.files.get(address).map(|text| text.as_bytes().to_vec().into())),
        }
    }

    fn addresses(&self) -> Result<Vec<String>, LoadError> {
        Ok(self.files.keys().map(ToString::to_string).collect())
    }

    fn name(&self) -> String {
        "game.pak".into()
    }
}

fn pack(greeting: &'static str) -> Pack {
    let files = [
        ("talk/Hello.txt", greeting),
        ("all.list", "talk/Hello.txt"),
        ("crate.prefab.json", CRATE),
        ("level.scene.json", LEVEL),
    ];
    Pack { files: files.into(), asked: Arc::default() }
}

fn app_over(source: impl AssetSource) -> App {
    app_with(AssetOptions::new().root(AssetRoot::source(source))).unwrap()
}

fn labels(app: &App) -> Vec<String> {
    app.world().query::<Label>().map(|(_, label)| text(&label.text)).collect()
}

#[test]
fn scenes_prefabs_and_their_assets_load_from_a_source() {
    let mut app = app_over(pack("hello"));
    let world = app.world_mut();
    world.load_scene("level.scene.json").unwrap();
    let prefab = world.assets().load_now::<Prefab>("crate.prefab.json").unwrap();
    world.instantiate(&prefab).spawn().unwrap();
    assert_eq!(labels(&app), ["hello", "hello"]);
}

#[test]
fn a_save_game_loads_its_assets_from_the_source() {
    let mut app = app_over(pack("hello"));
    app.world_mut().load_scene("level.scene.json").unwrap();
    let save = app.save_to_bytes().unwrap();

    let mut patched = app_over(pack("patched"));
    patched.load_from_bytes(&save, Default::default()).unwrap();
    assert_eq!(labels(&patched), ["patched"]);
}

#[test]
fn a_source_sees_only_validated_addresses() {
    let source = pack("hello");
    let app = app_over(source.clone());
    let assets = app.world().assets();
    let refused =
        ["../a.txt", "/a.txt", "C:\\a.txt", "x://a.txt", "a\n.txt", "", "memory:../a.txt"];
    for address in refused {
        assert!(assets.load_now::<Text>(address).is_err(), "{address}");
        assert!(assets.root().read(address).is_err() && !assets.root().contains(address));
    }
    assets.load_now::<Text>(" ./x/..\\talk//Hello.txt#part").unwrap();
    assert_eq!(*source.asked.lock().unwrap(), ["talk/Hello.txt"]);
}

#[test]
fn a_source_that_lists_its_files_forgives_case_and_suggests() {
    let app = app_over(pack("hello"));
    let assets = app.world().assets();
    assert_eq!(text(&assets.load_now("TALK/hello.txt").unwrap()), "hello");
    let error = assets.load_now::<Text>("talk/Helo.txt").unwrap_err();
    assert_eq!(cause_code(&error), Some(Code::ASSET_NOT_FOUND));
    assert_says(&error, r#"in game.pak; did you mean "talk/Hello.txt"?"#);
}

#[test]
fn errors_and_panics_of_a_source_fail_only_their_load() {
    let mut app = app_over(pack("hello"));
    for stem in ["open-fails", "open-panics", "read-fails", "read-panics"] {
        let on_a_worker = app.world().assets().load_now::<Text>(&format!("{stem}.txt")).map(drop);
        let on_this_thread = app.world_mut().load_scene(format!("{stem}.scene.json")).map(drop);
        for error in [on_a_worker.unwrap_err(), on_this_thread.unwrap_err()] {
            assert_eq!(error.code(), Code::LOAD_FAILED, "{error}");
            assert_says(&error, stem);
            assert_says(&error, "the pack is torn");
        }
    }
    let assets = app.world().assets();
    assert!(!assets.root().contains("open-panics.txt"));
    assert_eq!(assets.root().read("huge.txt").unwrap_err().code(), Code::FILE_LIMIT);
    assert!(assets.load_now::<List>("all.list").is_ok());
}

#[test]
fn a_listing_that_panics_is_an_error() {
    struct Unlisted;

    impl AssetSource for Unlisted {
        fn open(&self, _: &str) -> Result<Option<AssetReader>, LoadError> {
            Ok(None)
        }

        fn addresses(&self) -> Result<Vec<String>, LoadError> {
            panic!("no index")
        }
    }

    let root = AssetRoot::source(Unlisted);
    for error in [root.addresses().unwrap_err(), root.read("a.txt").unwrap_err()] {
        assert_eq!(error.code(), Code::LOAD_FAILED);
        assert_says(&error, "no index");
    }
}

#[test]
fn a_folder_can_lie_over_a_source() {
    let folder = Folder::new(&[("talk/Hello.txt", "modded")]);
    let root = AssetRoot::folder(folder.dir.path()).or(AssetRoot::source(pack("hello")));
    let all = ["all.list", "crate.prefab.json", "level.scene.json", "project", "talk/Hello.txt"];
    let root = root.or(folder.dir.path().join("no-such-mod"));
    assert_eq!(root.addresses().unwrap(), all);
    let mut app = app_with(AssetOptions::new().root(root)).unwrap();
    app.world_mut().load_scene("level.scene.json").unwrap();
    assert_eq!(labels(&app), ["modded"]);
}
