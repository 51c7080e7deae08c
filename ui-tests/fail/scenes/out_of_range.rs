#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("assets/out_of_range.scene.json");
}
