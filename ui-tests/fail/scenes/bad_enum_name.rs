#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("assets/bad_enum_name.scene.json");
}
