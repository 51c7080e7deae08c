//! Writes the coroutine bodies that `coroutines/twins` compares with `async` blocks.

#[path = "coroutines/twins/generate.rs"]
mod generate;
#[path = "coroutines/twins/pair.rs"]
mod pair;

use std::path::Path;
use std::{env, fs, io};

const WRITTEN: &str = "coroutines/twins/written.txt";

fn main() -> io::Result<()> {
    println!("cargo::rerun-if-changed={WRITTEN}");
    // Both are for searching further by hand; CI uses the defaults.
    let setting = |name: &str, default: u64| {
        println!("cargo::rerun-if-env-changed={name}");
        env::var(name).ok().and_then(|value| value.parse().ok()).unwrap_or(default)
    };
    let (first, count) = (setting("TWINS_SEED", 0), setting("TWINS_COUNT", 200));
    let generated: String = (first..first + count).map(generate::function).collect();
    let out = env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?;
    fs::write(Path::new(&out).join("generated_twins.rs"), pair::tests(&generated))?;
    fs::write(Path::new(&out).join("written_twins.rs"), pair::tests(&fs::read_to_string(WRITTEN)?))
}
