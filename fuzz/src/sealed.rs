//! Save games and recordings. An input is a file's body, and gets a true length and checksum.

use fastrand::Rng;
use rmpv::Value;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::tree::{Donors, deliver};

const HEADER: usize = 28;
const SECTION_HEADER: usize = 32;

/// What all the inputs of one sort of file share.
pub struct Format {
    /// The magic number and the version.
    opening: [u8; 12],
    /// The section before the body. Version 1 has no sections.
    label: Option<Vec<u8>>,
    pub seeds: Vec<Vec<u8>>,
    donors: Donors,
}

fn read(mut body: &[u8]) -> Option<Value> {
    rmpv::decode::read_value(&mut body).ok()
}

/// A file's label with its header, if it has one, and its body.
fn split(file: &[u8]) -> (Option<&[u8]>, &[u8]) {
    let rest = &file[HEADER..];
    if file[8] == 1 {
        return (None, rest);
    }
    let length = u64::from_le_bytes(*rest[8..].first_chunk().unwrap());
    let (label, rest) = rest.split_at(SECTION_HEADER + length as usize);
    (Some(label), &rest[SECTION_HEADER..])
}

impl Format {
    /// Inputs are sealed as the first of the files is.
    pub fn of(files: Vec<Vec<u8>>) -> Self {
        let seeds = Vec::from_iter(files.iter().map(|file| split(file).1.to_vec()));
        let donors = Donors::of(seeds.iter().map(|body| read(body).unwrap()));
        let label = split(&files[0]).0.map(<[u8]>::to_vec);
        Self { opening: *files[0].first_chunk().unwrap(), label, seeds, donors }
    }

    pub fn seal(&self, body: &[u8]) -> Vec<u8> {
        let version = u32::from_le_bytes(*self.opening.last_chunk().unwrap());
        let length = |bytes: &[u8]| (bytes.len() as u64).to_le_bytes();
        let hash = |bytes: &[u8], seed: u64| xxh3_64_with_seed(bytes, seed).to_le_bytes();
        let Some(label) = &self.label else {
            return [&self.opening[..], &length(body), &hash(body, version.into()), body].concat();
        };
        let fields = [&b"GAME\0\0\0\0"[..], &length(body), &length(body)].concat();
        let rest = [&label[..], &fields, &hash(body, xxh3_64(&fields)), body].concat();
        [&self.opening[..], &length(&rest), &hash(&length(&rest), version.into()), &rest].concat()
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
