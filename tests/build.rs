//! Writes the coroutine bodies that `coroutines/twins` compares with `async` blocks and those that
//! `coroutines/saving` patches, the files that
//! the tutorial has its reader write, and the macros' docs as a page.

#[path = "coroutines/twins/generate.rs"]
mod generate;
#[path = "coroutines/twins/pair.rs"]
mod pair;
#[path = "coroutines/saving/generate.rs"]
mod patches;
#[path = "coroutines/random.rs"]
mod random;

use std::path::{Path, PathBuf};
use std::{env, fs, io};

const WRITTEN: &str = "coroutines/twins/written.txt";
const MACROS: &str = "../ignifx-macros/src/lib.rs";
const TUTORIAL: &str = "../docs/tutorial.md";

fn main() -> io::Result<()> {
    let out = PathBuf::from(env::var_os("OUT_DIR").ok_or(io::ErrorKind::NotFound)?);
    write_twins(&out)?;
    write_patches(&out)?;
    write_macro_docs(&out)?;
    write_tutorial(&out.join("coins"))
}

fn write_macro_docs(out: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-changed={MACROS}");
    let source = fs::read_to_string(MACROS)?;
    let lines = source.lines().filter_map(|line| line.strip_prefix("///"));
    fs::write(out.join("macros.md"), Vec::from_iter(lines).join("\n"))
}

/// A block of Rust or JSON is the file that was last named before it.
fn write_tutorial(package: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-changed={TUTORIAL}");
    let page = fs::read_to_string(TUTORIAL)?;
    for [prose, block] in Vec::from_iter(page.split("```")).as_chunks().0 {
        let name = prose.rsplit('`').find(|it| it.ends_with(".rs") || it.ends_with(".json"));
        if let (Some(name), Some(("rust" | "json", text))) = (name, block.split_once('\n')) {
            let path = package.join(name);
            fs::create_dir_all(path.parent().ok_or(io::ErrorKind::NotFound)?)?;
            fs::write(path, text)?;
        }
    }
    Ok(())
}

/// For searching further by hand; CI uses the defaults.
fn setting(name: &str, default: u64) -> u64 {
    println!("cargo::rerun-if-env-changed={name}");
    env::var(name).ok().and_then(|value| value.parse().ok()).unwrap_or(default)
}

fn write_patches(out: &Path) -> io::Result<()> {
    let (first, count) = (setting("PATCHES_SEED", 0), setting("PATCHES_COUNT", 8));
    fs::write(
        out.join("random_edits.rs"),
        (first..first + count).map(patches::tests).collect::<String>(),
    )
}

fn write_twins(out: &Path) -> io::Result<()> {
    println!("cargo::rerun-if-changed={WRITTEN}");
    let (first, count) = (setting("TWINS_SEED", 0), setting("TWINS_COUNT", 200));
    let generated: String = (first..first + count).map(generate::function).collect();
    fs::write(out.join("generated_twins.rs"), pair::tests(&generated))?;
    fs::write(out.join("written_twins.rs"), pair::tests(&fs::read_to_string(WRITTEN)?))
}
