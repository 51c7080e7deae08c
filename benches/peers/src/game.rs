//! Plays a workload on any engine.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::engines::Engine;
use crate::rules::{Agent, FOLLOWERS, scramble};
use crate::workloads::{Frame, Workload};

pub trait Playable {
    fn frame(&mut self);

    /// A hash of the bits of every position, and of all that was read on the way.
    fn state(&self) -> u64;
}

pub struct Game<E: Engine> {
    engine: E,
    workload: &'static Workload,
    count: usize,
    ids: Vec<E::Id>,
    /// The `Health` of the first entities, which are never replaced.
    beacons: Vec<E::Reference>,
    /// What the reading workloads read, in order.
    visits: Vec<(E::Id, E::Reference)>,
    replaced: usize,
    readings: u64,
}

impl<E: Engine> Game<E> {
    pub fn new(workload: &'static Workload, count: usize) -> Self {
        let (engine, ids, beacons, visits) = (E::new(workload), vec![], vec![], vec![]);
        let mut game =
            Self { engine, workload, count, ids, beacons, visits, replaced: 0, readings: 0 };
        let beacon_count = match workload.frame {
            Frame::Lifecycle => return game,
            Frame::ReadByReference | Frame::ReadByEntity => count,
            _ if workload.kinds.contains(&FOLLOWERS.start) => count / 20,
            _ => 0,
        };
        for number in 0..count {
            let id = game.spawn(number);
            game.ids.push(id);
            if number < beacon_count {
                game.beacons.push(game.engine.give_health(id, (number % 100) as f32));
            }
        }
        if beacon_count == count {
            let targets = (0..count).map(|number| scramble(number) % count);
            game.visits = targets.map(|it| (game.ids[it], game.beacons[it])).collect();
        }
        game
    }

    #[inline]
    fn spawn(&mut self, number: usize) -> E::Id {
        let Workload { kinds, is_shuffled, .. } = self.workload;
        let kind = match kinds.len() {
            1 => kinds.start,
            len => kinds.start + if *is_shuffled { scramble(number) } else { number } % len,
        };
        let follows = FOLLOWERS.contains(&kind) && !self.beacons.is_empty();
        let target = follows.then(|| self.beacons[scramble(!number) % self.beacons.len()]);
        self.engine.spawn(Agent { kind, speed: (number % 16 + 1) as f32, target })
    }

    fn replace_some(&mut self) {
        let first = self.beacons.len();
        for _ in 0..self.count / 100 {
            self.replaced += 1;
            let number = first + scramble(self.count + self.replaced) % (self.count - first);
            self.engine.destroy(self.ids[number]);
            self.ids[number] = self.spawn(number);
        }
    }

    fn live_and_die(&mut self) {
        for number in 0..self.count {
            let id = self.spawn(number);
            self.ids.push(id);
        }
        self.engine.step();
        for &id in self.ids.iter().step_by(997) {
            self.readings += u64::from(self.engine.position(id).element_sum().to_bits());
        }
        self.ids.drain(..).for_each(|id| self.engine.destroy(id));
        self.engine.finish_destroying();
    }

    #[inline]
    fn read_all(&mut self, read: impl Fn(&E, E::Id, E::Reference) -> f32) {
        let values = self.visits.iter().map(|&(id, reference)| read(&self.engine, id, reference));
        self.readings += values.map(|value| u64::from(value.to_bits())).sum::<u64>();
    }
}

impl<E: Engine> Playable for Game<E> {
    fn frame(&mut self) {
        match self.workload.frame {
            Frame::Step | Frame::Poses => self.engine.step(),
            Frame::Turnover => {
                self.replace_some();
                self.engine.step();
            }
            Frame::Lifecycle => self.live_and_die(),
            Frame::ReadByReference => self.read_all(|engine, _, it| engine.health(it)),
            Frame::ReadByEntity => self.read_all(|engine, id, _| engine.health_of(id)),
        }
    }

    fn state(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.readings, self.engine.entity_count()).hash(&mut hasher);
        for &id in &self.ids {
            // Adding zero makes the two zeros one, which a matrix product need not keep apart.
            (self.engine.position(id) + 0.0).to_array().map(f32::to_bits).hash(&mut hasher);
        }
        hasher.finish()
    }
}
