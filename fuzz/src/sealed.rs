//! Save games and recordings. An input is a file's body, and gets a true length and checksum. A
//! packed one is sealed as version 2 and mutated as bytes, and any other as version 1 and as a tree.

use fastrand::Rng;
use rmpv::Value;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::tree::{Donors, deliver};

const HEADER: usize = 28;
const SECTION_HEADER: usize = 32;
const PACKED: u8 = 0xC1;

/// What all the inputs of one sort of file share.
pub struct Format {
    magic: [u8; 8],
    /// The section before a packed body.
    label: Vec<u8>,
    pub seeds: Vec<Vec<u8>>,
    donors: Donors,
}

fn read(mut body: &[u8]) -> Option<Value> {
    (*body.first()? != PACKED).then(|| rmpv::decode::read_value(&mut body).ok())?
}

fn number_at(bytes: &[u8], at: usize) -> usize {
    u64::from_le_bytes(*bytes[at..].first_chunk().unwrap()) as usize
}

impl Format {
    pub fn of(files: Vec<Vec<u8>>) -> Self {
        let (mut seeds, mut label) = (Vec::new(), Vec::new());
        for file in &files {
            let rest = &file[HEADER..];
            if file[8] == 1 {
                seeds.push(rest.to_vec());
                continue;
            }
            let (first, game) = rest.split_at(SECTION_HEADER + number_at(rest, 8));
            label = first.to_vec();
            let packed = lz4_flex::block::decompress(&game[SECTION_HEADER..], number_at(game, 16));
            let tree = ignifx::host::save_contents(file).unwrap().pop().unwrap();
            seeds.extend([packed.unwrap(), rmp_serde::to_vec(&tree).unwrap()]);
        }
        let donors = Donors::of(seeds.iter().filter_map(|body| read(body)));
        Self { magic: *files[0].first_chunk().unwrap(), label, seeds, donors }
    }

    pub fn seal(&self, body: &[u8]) -> Vec<u8> {
        let length = |bytes: &[u8]| (bytes.len() as u64).to_le_bytes();
        let hash = |bytes: &[u8], seed: u64| xxh3_64_with_seed(bytes, seed).to_le_bytes();
        if self.label.is_empty() || body.first() != Some(&PACKED) {
            return [&self.magic[..], &[1, 0, 0, 0], &length(body), &hash(body, 1), body].concat();
        }
        let stored = lz4_flex::block::compress(body);
        let fields = [&b"GAME\x01\0\0\0"[..], &length(&stored), &length(body)].concat();
        let rest = [&self.label[..], &fields, &hash(&stored, xxh3_64(&fields)), &stored].concat();
        [&self.magic[..], &[2, 0, 0, 0], &length(&rest), &hash(&length(&rest), 2), &rest].concat()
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
