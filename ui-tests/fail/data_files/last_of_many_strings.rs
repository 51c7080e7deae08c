#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("assets/last_of_many_strings.scene.json");
}
