#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("assets/bad_syntax.scene.json");
}
