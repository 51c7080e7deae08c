#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("assets/reference_to_a_type_without_the_trait.scene.json");
}
