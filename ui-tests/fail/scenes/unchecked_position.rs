#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("assets/unchecked_position.scene.json");
}
