#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("assets/syntax_error.scene.json");
}
