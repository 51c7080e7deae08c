#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("assets/wrong_kind.scene.json");
}
