//! What a third party adds to the command line: a command, and an asset source.

use std::collections::BTreeMap;
use std::process::ExitCode;
use std::{env, fs};

use ignifx::assets::{AssetReader, AssetRoot, AssetSource};
use ignifx::prelude::*;
use ignifx::{RestoreCause, Subsystem, clap, serde_json};

pub struct Census;

/// Count the entities of a scene
#[derive(clap::Args)]
struct Count {
    scene: String,
    /// Exit with 3 if there are more
    #[arg(long)]
    most: Option<usize>,
}

impl Subsystem for Census {
    const NAME: &str = "game/census";
    type State = ();

    fn install(app: AppBuilder) -> AppBuilder {
        app.command("count", |app, Count { scene, most }| {
            let app = app.scene(scene).build()?;
            let count = app.world().scene_entities(app.world().active_scene()).count();
            println!("{count}");
            Ok(ExitCode::from(if most.is_some_and(|most| count > most) { 3 } else { 0 }))
        })
    }

    fn restore((): (), _: &mut World, _: RestoreCause) -> Result {
        Ok(())
    }
}

/// A JSON file of each address's bytes. A `null` stands for a damaged entry.
struct Pack(BTreeMap<String, Option<Vec<u8>>>);

impl AssetSource for Pack {
    fn open(&self, address: &str) -> Result<Option<AssetReader>, LoadError> {
        let entry = self.0.get(address).map(|bytes| bytes.clone().ok_or("the entry is damaged"));
        Ok(entry.transpose()?.map(AssetReader::from))
    }

    fn addresses(&self) -> Result<Vec<String>, LoadError> {
        Ok(self.0.keys().cloned().collect())
    }
}

/// Uses `game.pack` if the working folder has one, and adds a command that `GAME_COMMAND` names.
pub fn from_surroundings(mut app: AppBuilder) -> AppBuilder {
    if let Ok(bytes) = fs::read("game.pack") {
        let pack = Pack(serde_json::from_slice(&bytes).unwrap());
        if pack.0.contains_key("demo.replay") {
            app = app.demo("demo.replay");
        }
        app = app.assets(AssetOptions::new().root(AssetRoot::source(pack)));
    }
    match env::var("GAME_COMMAND") {
        Ok(name) => app.command(name.leak(), |_, ()| {
            println!("done");
            Ok(())
        }),
        Err(_) => app,
    }
}
