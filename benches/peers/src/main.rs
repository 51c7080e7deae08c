//! Runs the same work on ignifx and its peers, checks that all reach the same state, and prints a
//! table of ratios.

mod engines;
mod game;
mod race;
mod rules;
mod workloads;

use std::process::ExitCode;
use std::time::Duration;

use clap::Parser;
use clap::builder::{PossibleValue, PossibleValuesParser};

use engines::Peer;
use workloads::Workload;

/// The size at which the targets hold.
const TARGET_SIZE: u32 = 100_000;

/// Runs the same work on ignifx and its peers, and prints a table of ratios.
#[derive(Parser)]
struct Options {
    /// What to run; everything by default
    #[arg(value_parser = workload_names())]
    workloads: Vec<String>,
    /// How many entities
    #[arg(long, value_delimiter = ',', default_values_t = [10_000, TARGET_SIZE, 1_000_000])]
    #[arg(value_parser = clap::value_parser!(u32).range(100..))]
    sizes: Vec<u32>,
    /// Who runs; everybody by default. The plain loop always does, as the check
    #[arg(long, value_delimiter = ',')]
    peers: Vec<Peer>,
    /// How long to time each peer on each row, in milliseconds
    #[arg(long, default_value_t = 400)]
    millis: u32,
}

fn workload_names() -> PossibleValuesParser {
    let names = workloads::ALL.iter().map(|it| PossibleValue::new(it.name).help(it.about));
    PossibleValuesParser::new(names)
}

fn main() -> ExitCode {
    let options = Options::parse();
    let peers = if options.peers.is_empty() { &Peer::ALL[..] } else { &options.peers };
    let patience = Duration::from_millis(options.millis.into());
    println!("Nanoseconds per entity, and in brackets how many times as long ignifx takes.\n");
    println!("{}", row("Workload", "Entities", Peer::ALL.map(Peer::name), "Target"));
    println!("{}", row("---", "---", Peer::ALL.map(|_| "---"), "---"));
    let is_wanted = |it: &&Workload| {
        options.workloads.is_empty() || options.workloads.iter().any(|name| name == it.name)
    };
    for workload in workloads::ALL.iter().filter(is_wanted) {
        for &size in &options.sizes {
            match race::race(workload, size as usize, peers, patience) {
                Ok(times) => println!("{}", result_row(workload, size, &times)),
                Err(peer) => {
                    let (peer, name) = (peer.name(), workload.name);
                    eprintln!("{peer} and the plain loop end `{name}` in different states");
                    return ExitCode::FAILURE;
                }
            }
        }
    }
    ExitCode::SUCCESS
}

fn result_row(workload: &Workload, size: u32, times: &[(Peer, Duration)]) -> String {
    let time_of = |peer| times.iter().find(|it| it.0 == peer).map(|it| it.1.as_secs_f64());
    let ratio_to = |peer| Some(time_of(Peer::Ignifx)? / time_of(peer)?);
    let cells = Peer::ALL.map(|peer| {
        let Some(nanos) = time_of(peer).map(|time| time * 1e9 / f64::from(size)) else {
            return String::new();
        };
        let nanos = format!("{nanos:.*}", if nanos < 100.0 { 1 } else { 0 });
        match ratio_to(peer).filter(|_| peer != Peer::Ignifx) {
            Some(ratio) => format!("{nanos} ({})", show_ratio(ratio)),
            None => nanos,
        }
    });
    let verdict = workload.target.filter(|_| size == TARGET_SIZE).and_then(|(limit, peer)| {
        let verdict = if ratio_to(peer)? <= limit { "met" } else { "MISSED" };
        Some(format!("{} of {}: {verdict}", show_ratio(limit), peer.name()))
    });
    row(workload.name, &size.to_string(), cells, &verdict.unwrap_or_default())
}

fn show_ratio(ratio: f64) -> String {
    if ratio < 0.1 { format!("1/{:.0}", ratio.recip()) } else { format!("{ratio:.2}") }
}

fn row(name: &str, size: &str, cells: [impl AsRef<str>; Peer::ALL.len()], target: &str) -> String {
    let cells = cells.map(|cell| format!("{:>12}", cell.as_ref())).join(" | ");
    format!("| {name:14} | {size:>8} | {cells} | {target} |")
}
