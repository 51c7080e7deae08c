/// Whether `id` has the form `namespace/Name`.
///
/// Both parts are made of ASCII letters, digits, `_`, `-` and `.`. The namespace may have a scope in
/// front, as an npm package's name does: `@studio/game/Mover`.
pub const fn is_valid_type_id(id: &str) -> bool {
    let (mut rest, parts) = match id.as_bytes() {
        [b'@', rest @ ..] => (rest, 3),
        rest => (rest, 2),
    };
    let (mut part, mut part_is_empty) = (1, true);
    while let [byte, tail @ ..] = rest {
        match byte {
            b'/' if !part_is_empty => (part, part_is_empty) = (part + 1, true),
            b'_' | b'-' | b'.' => part_is_empty = false,
            _ if byte.is_ascii_alphanumeric() => part_is_empty = false,
            _ => return false,
        }
        rest = tail;
    }
    part == parts && !part_is_empty
}
