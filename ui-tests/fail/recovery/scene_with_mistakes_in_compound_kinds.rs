#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("../scenes/assets/kinds.scene.json");
}
