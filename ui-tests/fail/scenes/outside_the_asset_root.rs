fn main() {
    ignifx::scene!("data/level.scene.json");
}
