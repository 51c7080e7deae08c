fn main() {
    ignifx::scene!("assets/tank.prefab.json", folder = "assets");
}
