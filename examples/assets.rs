//! A data asset of the game's own, loaded while the game runs.

use ignifx::prelude::*;

#[data(extensions("talk.json"))]
struct Dialogue {
    speaker: String,
    lines: Vec<String>,
}

#[script]
struct Talker {
    #[field]
    dialogue: Asset<Dialogue>,
    said: usize,
}

#[script]
impl Talker {
    fn update(&mut self) {
        if let Some(dialogue) = self.dialogue.get()
            && let Some(line) = dialogue.lines.get(self.said)
        {
            println!("{}: {line}", dialogue.speaker);
            self.said += 1;
        }
    }
}

fn main() -> Result {
    let mut app =
        App::builder().assets(AssetOptions::new().root(ignifx::embed_assets!("assets"))).build()?;
    let dialogue = app.world().assets().load("talk/innkeeper.talk.json");
    let innkeeper = app.world_mut().spawn("Innkeeper");
    app.world_mut().add(innkeeper, Talker { dialogue, said: 0 })?;
    (0..3).try_for_each(|_| app.step(1.0 / 60.0))
}
