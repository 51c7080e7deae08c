#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("assets/newer_schema_version.scene.json");
}
