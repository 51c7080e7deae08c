#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("assets/two_files_away.scene.json");
}
