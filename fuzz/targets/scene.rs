//! A scene file is refused, or else saves to text that loads and saves the same.
#![no_main]

use std::collections::BTreeMap;

use ignifx::assets::AssetOptions;
use ignifx::prelude::*;
use ignifx::scene::SceneSource;

#[derive(Default, Field)]
struct Branch {
    leaves: u8,
    twigs: Vec<Branch>,
}

#[derive(Field)]
enum Gait {
    Walk,
    Run,
}

#[component(type_id = "fuzz/Sampler")]
struct Sampler {
    #[field(min = 0.0, max = 50.0, alias = "pace")]
    speed: f32,
    #[field]
    gait: Gait,
    #[field]
    tint: Color,
    #[field]
    target: EntityRef,
    #[field]
    peer: ComponentRef<Sampler>,
    #[field]
    tree: Branch,
    #[field]
    stock: BTreeMap<String, Option<Vec3>>,
    #[field]
    hits: LayerMask,
    #[field]
    ramp: Curve,
}

fn load_and_save(text: &str) -> Result<String> {
    let assets = concat!(env!("CARGO_MANIFEST_DIR"), "/seeds/scene");
    let mut app = App::builder().assets(AssetOptions::new().root(assets)).build()?;
    let world = app.world_mut();
    let options = LoadOptions::new().keep_unknown();
    let scene = world.load_scene_with(SceneSource::text("fuzzed", text), options)?;
    world.scene_to_text(scene)
}

libfuzzer_sys::fuzz_target!(|text: &str| {
    if let Ok(saved) = load_and_save(text) {
        assert_eq!(load_and_save(&saved).unwrap(), saved);
    }
});
