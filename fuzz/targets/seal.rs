//! Gets a fuzzer's bytes past the checksum.

const HEADER: usize = 28;

/// `file` with the length and checksum that its body has.
pub fn resealed(file: &[u8]) -> Vec<u8> {
    let mut file = file.to_vec();
    if let Some((header, body)) = file.split_at_mut_checked(HEADER) {
        header[12..20].copy_from_slice(&(body.len() as u64).to_le_bytes());
        header[20..].copy_from_slice(&xxhash_rust::xxh3::xxh3_64_with_seed(body, 1).to_le_bytes());
    }
    file
}
