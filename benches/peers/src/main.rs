//! Runs the same work on ignifx and its peers, checks that all reach the same state, and prints a
//! table of ratios.

mod count;
mod engines;
mod game;
mod race;
mod rules;
mod workloads;

use std::error::Error;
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
    /// Count instructions with valgrind's callgrind, instead of timing
    #[arg(long)]
    instructions: bool,
    #[arg(long, hide = true)]
    under_callgrind: bool,
}

fn workload_names() -> PossibleValuesParser {
    let names = workloads::ALL.iter().map(|it| PossibleValue::new(it.name).help(it.about));
    PossibleValuesParser::new(names)
}

fn main() -> ExitCode {
    let outcome = run(&Options::parse()).inspect_err(|error| eprintln!("{error}"));
    if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}

fn run(options: &Options) -> Result<(), Box<dyn Error>> {
    let peers = if options.peers.is_empty() { &Peer::ALL[..] } else { &options.peers };
    let (unit, verb) =
        if options.instructions { ("Instructions", "many") } else { ("Nanoseconds", "long") };
    println!("{unit} per entity, and in brackets how many times as {verb} ignifx takes.\n");
    println!("{}", row("Workload", "Entities", Peer::ALL.map(Peer::name), "Target"));
    println!("{}", row("---", "---", Peer::ALL.map(|_| "---"), "---"));
    let is_wanted = |it: &&Workload| {
        options.workloads.is_empty() || options.workloads.iter().any(|name| name == it.name)
    };
    for workload in workloads::ALL.iter().filter(is_wanted) {
        let entrants = || peers.iter().copied().filter(|&peer| workload.is_for(peer));
        for &size in &options.sizes {
            if options.under_callgrind {
                entrants().for_each(|peer| count::play(workload, size, peer));
            } else if options.instructions {
                let mut counts = Vec::new();
                for peer in entrants() {
                    counts.extend(count::instructions(workload, size, peer)?.map(|it| (peer, it)));
                }
                println!("{}", result_row(workload.name, size, &counts, None));
            } else {
                let patience = Duration::from_millis(options.millis.into());
                let times =
                    race::race(workload, size as usize, peers, patience).map_err(|peer| {
                        let (peer, name) = (peer.name(), workload.name);
                        format!("{peer} and the plain loop end `{name}` in different states")
                    })?;
                let nanos = Vec::from_iter(times.iter().map(|it| (it.0, it.1.as_secs_f64() * 1e9)));
                let target = workload.target.filter(|_| size == TARGET_SIZE);
                println!("{}", result_row(workload.name, size, &nanos, target));
            }
        }
    }
    Ok(())
}

/// `costs` are those of a whole frame.
fn result_row(name: &str, size: u32, costs: &[(Peer, f64)], target: Option<(f64, Peer)>) -> String {
    let cost_of = |peer| costs.iter().find(|it| it.0 == peer).map(|it| it.1);
    let ratio_to = |peer| Some(cost_of(Peer::Ignifx)? / cost_of(peer)?);
    let cells = Peer::ALL.map(|peer| {
        let Some(each) = cost_of(peer).map(|cost| cost / f64::from(size)) else {
            return String::new();
        };
        let each = format!("{each:.*}", if each < 100.0 { 1 } else { 0 });
        match ratio_to(peer).filter(|_| peer != Peer::Ignifx) {
            Some(ratio) => format!("{each} ({})", show_ratio(ratio)),
            None => each,
        }
    });
    let verdict = target.and_then(|(limit, peer)| {
        let verdict = if ratio_to(peer)? <= limit { "met" } else { "MISSED" };
        Some(format!("{} of {}: {verdict}", show_ratio(limit), peer.name()))
    });
    row(name, &size.to_string(), cells, &verdict.unwrap_or_default())
}

fn show_ratio(ratio: f64) -> String {
    if ratio < 0.1 { format!("1/{:.0}", ratio.recip()) } else { format!("{ratio:.2}") }
}

fn row(name: &str, size: &str, cells: [impl AsRef<str>; Peer::ALL.len()], target: &str) -> String {
    let cells = cells.map(|cell| format!("{:>12}", cell.as_ref())).join(" | ");
    format!("| {name:14} | {size:>8} | {cells} | {target} |")
}
