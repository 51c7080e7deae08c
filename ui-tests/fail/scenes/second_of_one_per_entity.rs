#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("assets/second_of_one_per_entity.scene.json");
}
