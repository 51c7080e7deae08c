#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("../scenes/assets/many.scene.json");
}
