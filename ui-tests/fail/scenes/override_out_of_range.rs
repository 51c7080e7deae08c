#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("assets/override_out_of_range.scene.json");
}
