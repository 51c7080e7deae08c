//! Times the engines on one workload, and checks that they agree.

use std::time::{Duration, Instant};

use crate::engines::Peer;
use crate::game::Playable;
use crate::workloads::{Frame, Workload};

struct Entrant {
    peer: Peer,
    game: Box<dyn Playable>,
    spent: Duration,
    best: Duration,
}

impl Entrant {
    fn play(&mut self, (laps, frames): (u32, u32)) {
        for _ in 0..laps {
            let start = Instant::now();
            (0..frames).for_each(|_| self.game.frame());
            let taken = start.elapsed();
            self.spent += taken;
            self.best = self.best.min(taken / frames);
        }
    }
}

/// How many laps an engine runs in its turn, and of how many frames each.
pub fn turn(workload: &Workload) -> (u32, u32) {
    match workload.frame {
        // Long enough to hold work that is done only now and then, such as compacting.
        Frame::Turnover => (1, 34),
        Frame::Lifecycle => (2, 1),
        // The first laps fill the cache again, after the other engines' turns.
        _ => (5, 1),
    }
}

/// The time of each peer's fastest frame. They take turns, until `patience` has passed for each.
///
/// # Errors
/// The peer whose last state is not that of the plain loop after as many frames.
pub fn race(
    workload: &'static Workload,
    count: usize,
    peers: &[Peer],
    patience: Duration,
) -> Result<Vec<(Peer, Duration)>, Peer> {
    let enter = |peer: Peer| {
        let game = peer.set_up(workload, count)?;
        Some(Entrant { peer, game, spent: Duration::ZERO, best: Duration::MAX })
    };
    let mut plain = enter(Peer::Plain).ok_or(Peer::Plain)?;
    let others = peers.iter().filter(|&&peer| peer != Peer::Plain && workload.is_for(peer));
    let mut running: Vec<Entrant> = others.copied().filter_map(enter).collect();
    let (mut times, deadline) = (Vec::new(), patience * running.len() as u32);
    let start = Instant::now();
    while !running.is_empty() || plain.spent.is_zero() {
        running.iter_mut().chain([&mut plain]).for_each(|it| it.play(turn(workload)));
        // A slow engine leaves early, so that the quick ones get their many rounds.
        let is_over = start.elapsed() > deadline * 2;
        for entrant in running.extract_if(.., |it| is_over || it.spent > patience) {
            if entrant.game.state() != plain.game.state() {
                return Err(entrant.peer);
            }
            times.push((entrant.peer, entrant.best));
        }
    }
    times.push((Peer::Plain, plain.best));
    Ok(times)
}
