//! How the tables with an entry for each entity grow.

/// As `push`, but a large table grows by an eighth, so that it never holds much more than it uses.
#[inline]
pub(in crate::kernel) fn push_compact<T>(table: &mut Vec<T>, value: T) {
    if table.len() == table.capacity() {
        std::hint::cold_path();
        table.reserve_exact((table.len() / 8).max(table.len().clamp(4, 1024)));
    }
    table.push(value);
}
