#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("assets/prefab_is_another_asset.scene.json");
}
