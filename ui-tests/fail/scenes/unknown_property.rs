#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("assets/unknown_property.scene.json");
}
