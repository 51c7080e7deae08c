#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("assets/missing_prefab.scene.json");
}
