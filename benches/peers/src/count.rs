//! Counts a peer's instructions, by running this program again under callgrind.

use std::error::Error;
use std::process::Command;

use clap::ValueEnum;

use crate::engines::Peer;
use crate::game::Playable;
use crate::race::turn;
use crate::workloads::Workload;

/// The instructions of one frame, or `None` for a peer that is left out. Callgrind's profile stays
/// in the folder for temporary files.
///
/// # Errors
/// If valgrind is missing, or the game fails.
pub fn instructions(
    workload: &Workload,
    size: u32,
    peer: Peer,
) -> Result<Option<f64>, Box<dyn Error>> {
    let peer = peer.to_possible_value().ok_or("the peer has no name")?;
    let (name, peer, size) = (workload.name, peer.get_name(), size.to_string());
    let profile = std::env::temp_dir().join(format!("callgrind.{name}.{size}.{peer}"));
    let output = Command::new("valgrind")
        .args(["--tool=callgrind", "--toggle-collect=*::counted_frames"])
        .arg(format!("--callgrind-out-file={}", profile.display()))
        .arg(std::env::current_exe()?)
        .args([name, "--sizes", &size, "--peers", peer, "--under-callgrind"])
        // Under valgrind even the simplest scripts are slow enough to be spread over the cores.
        .env("RAYON_NUM_THREADS", "1")
        .output()
        .map_err(|error| format!("cannot run valgrind: {error}"))?;
    let log = String::from_utf8_lossy(&output.stderr);
    let collected = log.lines().find_map(|line| line.split_once("Collected :"));
    let (_, count) = collected.filter(|_| output.status.success()).ok_or(&*log)?;
    let count: f64 = count.trim().parse()?;
    Ok((count > 0.0).then(|| count / f64::from(frames(workload))))
}

/// What runs under callgrind. The first turn starts the scripts and fills the caches.
pub fn play(workload: &'static Workload, size: u32, peer: Peer) {
    if let Some(mut game) = peer.set_up(workload, size as usize) {
        (0..frames(workload)).for_each(|_| game.frame());
        counted_frames(&mut *game, frames(workload));
    }
}

fn frames(workload: &Workload) -> u32 {
    let (laps, frames) = turn(workload);
    laps * frames
}

#[inline(never)]
fn counted_frames(game: &mut dyn Playable, frames: u32) {
    (0..frames).for_each(|_| game.frame());
}
