//! Seeding a corpus, and what counts as a finding.

use std::collections::BTreeSet;
use std::panic::{self, AssertUnwindSafe};
use std::path::{Path, PathBuf};
use std::sync::Mutex;
use std::{env, fs};

use xxhash_rust::xxh3::xxh3_64;

/// Inputs have 64 KiB at most.
const MOST_BYTES: u64 = 64 << 20;

static INPUT: Mutex<Vec<u8>> = Mutex::new(Vec::new());
static FAILED_AT: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// A path from the `fuzz` folder.
pub fn path(relative: impl AsRef<Path>) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(relative)
}

/// Every file under `folder` whose name ends so.
pub fn files(folder: &Path, ending: &str) -> Vec<Vec<u8>> {
    let paths = BTreeSet::from_iter(fs::read_dir(folder).unwrap().map(|it| it.unwrap().path()));
    let read = |path: PathBuf| match path.is_dir() {
        true => files(&path, ending),
        false if path.to_string_lossy().ends_with(ending) => vec![fs::read(path).unwrap()],
        false => Vec::new(),
    };
    paths.into_iter().flat_map(read).collect()
}

fn keep(folder: PathBuf, name: &str, bytes: &[u8]) {
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join(name), bytes).unwrap();
}

/// Adds `seeds` to the corpus, which libFuzzer reads next. Made by this build, they cannot go stale.
///
/// From here on any panic is a finding, even one that the engine catches, unless it is the test
/// game's own, as when a forged counter overflows.
pub fn begin(target: &'static str, seeds: &[Vec<u8>]) {
    for seed in seeds {
        keep(path("corpus").join(target), &format!("seed-{:x}", xxh3_64(seed)), seed);
    }
    let abort = panic::take_hook();
    panic::set_hook(Box::new(move |info| {
        let place = info.location().unwrap();
        if place.file().ends_with("chaos.rs") || place.file().ends_with("game.rs") {
            return;
        }
        if env::var_os("KEEP_GOING").is_none() {
            return abort(info);
        }
        let file = place.file().rsplit("src/").next().unwrap().replace('/', "-");
        let name = format!("{file}-{}", place.line());
        if FAILED_AT.lock().unwrap().insert(name.clone()) {
            eprintln!("FINDING {name}: {info}");
            keep(path("artifacts").join(target), &name, &INPUT.lock().unwrap());
        }
    }));
}

/// Runs `properties` on `input`, within a bound on memory.
pub fn check(input: &[u8], properties: impl FnOnce(&[u8])) {
    input.clone_into(&mut INPUT.lock().unwrap());
    _ = panic::catch_unwind(AssertUnwindSafe(|| {
        let run = || _ = panic::catch_unwind(AssertUnwindSafe(|| properties(input)));
        let bytes = allocation_counter::measure(run).bytes_max;
        assert!(bytes < MOST_BYTES, "{bytes} bytes were in use at once");
    }));
}
