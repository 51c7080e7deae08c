#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("assets/dangling_reference.scene.json");
}
