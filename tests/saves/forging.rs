//! Makes the files that another build would have written.

use xxhash_rust::xxh3::xxh3_64_with_seed;

pub const HEADER: usize = 28;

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

/// The file, with the checksum of what it holds now.
pub fn resealed(mut file: Vec<u8>) -> Vec<u8> {
    let checksum = xxh3_64_with_seed(&file[HEADER..], 1);
    file[HEADER - 8..HEADER].copy_from_slice(&checksum.to_le_bytes());
    file
}
