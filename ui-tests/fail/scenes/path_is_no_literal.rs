fn main() {
    ignifx::scene!(LEVEL);
}
