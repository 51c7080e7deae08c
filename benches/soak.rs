//! A million frames of spawning, scene loads, state changes, failing scripts and snapshots, to show
//! that memory stays flat. An argument gives another number of frames.

#[path = "../tests/saves/chaos.rs"]
mod chaos;

use std::cell::Cell;
use std::rc::Rc;

use ignifx::prelude::*;

const STRETCHES: u64 = 10;

fn play(app: &mut App, frames: u64) {
    for frame in 1..=frames {
        app.step(1.0 / 60.0).unwrap();
        if frame % 97 == 0 {
            app.rewind(5).unwrap();
        }
        if frame % 1009 == 0 {
            let save = app.save_to_bytes().unwrap();
            app.load_from_bytes(&save, Default::default()).unwrap();
        }
    }
}

fn main() {
    let frames = std::env::args().find_map(|it| it.parse().ok()).unwrap_or(1_000_000_u64);
    let failures = Rc::new(Cell::new(0_u64));
    let counter = failures.clone();
    let builder = chaos::game(1).keep_history(0.15).on_error(move |failure| {
        if failure.error.code() == Code::PANIC {
            eprintln!("{failure}");
            std::process::exit(1);
        }
        counter.update(|count| count + 1);
    });

    let mut app = None;
    let mut held = allocation_counter::measure(|| app = builder.build().ok()).bytes_current;
    let (app, mut levels) = (&mut app.unwrap(), Vec::new());
    for stretch in 1..=STRETCHES {
        held += allocation_counter::measure(|| play(app, frames / STRETCHES)).bytes_current;
        let events = app.world().resource::<chaos::Ledger>().events;
        let (frame, failures) = (stretch * frames / STRETCHES, failures.get());
        println!("frame {frame}: {} KiB held, {events} events, {failures} failures", held >> 10);
        levels.push(held as f64);
    }
    let (early, late) = levels.split_at(levels.len() / 2);
    let growth = late.iter().sum::<f64>() / early.iter().sum::<f64>();
    println!("memory in the second half against the first: {growth:.2} (target 1.1)");
}
