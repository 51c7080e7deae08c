//! Save games and recordings. An input is a file's body, and gets a true length and checksum.

use fastrand::Rng;
use rmpv::Value;

use crate::tree::{Donors, deliver};

const HEADER: usize = 28;

/// What all the inputs of one sort of file share.
pub struct Format {
    /// The magic number and the version.
    opening: [u8; 12],
    pub seeds: Vec<Vec<u8>>,
    donors: Donors,
}

fn read(mut body: &[u8]) -> Option<Value> {
    rmpv::decode::read_value(&mut body).ok()
}

impl Format {
    pub fn of(files: Vec<Vec<u8>>) -> Self {
        let seeds = Vec::from_iter(files.iter().map(|file| file[HEADER..].to_vec()));
        let donors = Donors::of(seeds.iter().map(|body| read(body).unwrap()));
        Self { opening: *files[0].first_chunk().unwrap(), seeds, donors }
    }

    pub fn seal(&self, body: &[u8]) -> Vec<u8> {
        let version = u32::from_le_bytes(*self.opening.last_chunk().unwrap());
        let checksum = xxhash_rust::xxh3::xxh3_64_with_seed(body, version.into());
        let length = body.len() as u64;
        [&self.opening[..], &length.to_le_bytes(), &checksum.to_le_bytes(), body].concat()
    }

    pub fn mutate(&self, buffer: &mut [u8], size: usize, most: usize, seed: u32) -> usize {
        let mut rng = Rng::with_seed(seed.into());
        let new = read(&buffer[..size]).filter(|_| rng.u8(..16) > 0).map(|mut tree| {
            self.donors.mutate(&mut tree, &mut rng);
            let mut body = Vec::new();
            rmpv::encode::write_value(&mut body, &tree).unwrap();
            body
        });
        deliver(new, buffer, size, most)
    }
}
