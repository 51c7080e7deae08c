#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("assets/override_of_no_field.scene.json");
}
