//! Makes the files that another build would have written.

use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::fixture::sections;

const HEADER: usize = 28;

/// A save game or a recording with `new` in place of each `old`, and its checksum put right.
pub fn edited(file: &[u8], old: &str, new: &str) -> Vec<u8> {
    assert_eq!(old.len(), new.len());
    let mut count = 0;
    let file = with_contents(file, |bytes| {
        for at in 0..bytes.len() {
            if bytes[at..].starts_with(old.as_bytes()) {
                bytes[at..][..new.len()].copy_from_slice(new.as_bytes());
                count += 1;
            }
        }
    });
    assert!(count > 0, "the file has no {old:?}");
    file
}

/// The file, after `edit` has had the contents of each section as they are once decompressed.
pub fn with_contents(file: &[u8], mut edit: impl FnMut(&mut Vec<u8>)) -> Vec<u8> {
    if file[8] == 1 {
        let mut file = file.to_vec();
        edit(&mut file);
        return resealed(file);
    }
    let (mut rest, length) = (Vec::new(), |bytes: &[u8]| (bytes.len() as u64).to_le_bytes());
    for at in sections(file) {
        let header = &file[at.start - 32..at.start];
        let size = u64::from_le_bytes(*header[16..].first_chunk().unwrap());
        let mut decoded = lz4_flex::block::decompress(&file[at], size as usize).unwrap();
        edit(&mut decoded);
        let stored = lz4_flex::block::compress(&decoded);
        rest.extend([&header[..8], &length(&stored), &length(&decoded), &[0; 8], &stored].concat());
    }
    let checksum = xxh3_64_with_seed(&length(&rest), 2).to_le_bytes();
    resealed([&file[..12], &length(&rest), &checksum, &rest].concat())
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
