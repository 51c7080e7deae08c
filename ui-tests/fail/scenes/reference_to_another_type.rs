#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("assets/reference_to_another_type.scene.json");
}
