#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("assets/file_of_another_data_type.scene.json");
}
