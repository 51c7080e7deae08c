//! Makes the files that another build would have written.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::fixture::sections;

const HEADER: usize = 28;

/// A save game or a recording with `new` in place of each `old`, and its checksum put right.
pub fn edited(file: &[u8], old: &str, new: &str) -> Vec<u8> {
    assert_eq!(old.len(), new.len());
    let mut file = file.to_vec();
    let places =
        Vec::from_iter((0..file.len()).filter(|&at| file[at..].starts_with(old.as_bytes())));
    assert!(!places.is_empty(), "the file has no {old:?}");
    places.into_iter().for_each(|at| file[at..][..new.len()].copy_from_slice(new.as_bytes()));
    resealed(file)
}

/// The file, with the checksums of what it holds now.
pub fn resealed(mut file: Vec<u8>) -> Vec<u8> {
    let has_sections = file[8] > 1;
    for at in if has_sections { sections(&file) } else { vec![HEADER..file.len(); 1] } {
        let seed = if has_sections { xxh3_64(&file[at.start - 32..][..24]) } else { 1 };
        let checksum = xxh3_64_with_seed(&file[at.clone()], seed);
        file[at.start - 8..at.start].copy_from_slice(&checksum.to_le_bytes());
    }
    file
}

/// A save game of format version 1 with this body.
#[allow(dead_code, reason = "only one of the two test programs needs it")]
pub fn in_version_1(body: &ignifx::capture::Data) -> Vec<u8> {
    let body = rmp_serde::to_vec(body).unwrap();
    let header =
        [&b"IGXSAVE\n"[..], &1_u32.to_le_bytes(), &(body.len() as u64).to_le_bytes(), &[0; 8]];
    resealed([header.concat(), body].concat())
}
