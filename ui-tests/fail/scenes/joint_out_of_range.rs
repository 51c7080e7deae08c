fn main() {
    ignifx::scene!("assets/joint_out_of_range.scene.json");
}
