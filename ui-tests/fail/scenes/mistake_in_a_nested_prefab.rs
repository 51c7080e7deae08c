#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("assets/mistake_in_a_nested_prefab.scene.json");
}
