//! A level that holds an instance of a prefab, and a script that makes more of them.
//! At the end it prints the level as a save would write it.

use ignifx::prelude::*;

#[component(type_id = "example/Health")]
struct Health {
    #[field(default = 10, min = 0)]
    hit_points: i32,
}

#[script(type_id = "example/Nest")]
struct Nest {
    #[field]
    young: Asset<Prefab>,
}

#[script]
impl Nest {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        self.young
            .instantiate()
            .name("Runt")
            .at(Vec3::X)
            .with(|health: &mut Health| health.hit_points = 1)
            .spawn(cx)?;
        Ok(())
    }
}

fn main() -> Result {
    let mut app = App::builder()
        .assets(AssetOptions::new().root(ignifx::embed_assets!("assets")))
        .scene(scene!("assets/scenes/cave.scene.json"))
        .build()?;
    app.step(1.0 / 60.0)?;

    // Both slimes are still instances: only what differs from the prefab is written.
    let world = app.world();
    print!("{}", world.scene_to_text(world.active_scene())?);
    Ok(())
}
