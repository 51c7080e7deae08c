//! Peak memory of loading a level, world included, beside that of only parsing it. The counting
//! allocator would skew timings, so this is a binary of its own.

mod level;

use allocation_counter::measure;

fn main() {
    let text = level::text(100_000);
    let ours = measure(|| drop(level::load(&text))).bytes_max;
    let theirs = measure(|| drop(level::parse(&text))).bytes_max;
    let ratio = ours as f64 / theirs as f64;
    let verdict = if ratio < 1.0 { "met" } else { "MISSED" };
    let (ours, theirs, text) = (ours >> 20, theirs >> 20, text.len() >> 20);
    println!(
        "scenes/peak memory for {text} MiB of text / serde_json: \
         {ours} MiB / {theirs} MiB = {ratio:.2} (target 1: {verdict})"
    );
}
