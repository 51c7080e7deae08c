#[path = "../../scenes/types.rs"]
mod types;

fn main() {
    ignifx::scene!("assets/generic_type_out_of_range.scene.json", types("game/Bytes" = types::Stack<u8>));
}
