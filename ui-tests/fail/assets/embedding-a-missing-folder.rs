fn main() {
    let _ = ignifx::embed_assets!("no-such-folder");
}
