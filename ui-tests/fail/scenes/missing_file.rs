fn main() {
    ignifx::scene!("assets/wrong_knid.scene.json");
}
