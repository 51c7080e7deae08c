#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("assets/prefab_in_a_field.scene.json");
}
