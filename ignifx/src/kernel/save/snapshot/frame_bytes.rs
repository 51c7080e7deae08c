//! The bytes of a frame in a save's history: its body without the columns, and then those.
//!
//! So each column can be compared with the same one of the next frame, and is never copied into a
//! body. `docs/save-files.md` gives the form.

use std::hash::BuildHasher;

use rustc_hash::FxBuildHasher;

use super::delta::{self, read_number, write_number};
use crate::Result;
use crate::capture::{Data, impossible};
use crate::kernel::save::state::{decode_body, unpack_sections};

/// No frame of format version 1 begins with it.
const START: u8 = 0;
/// How many records deep a column may lie.
const DEPTH: u32 = 3;

/// The frame that was written last.
#[derive(Default)]
pub(super) struct Frame {
    head: Vec<u8>,
    columns: Vec<Column>,
}

struct Column {
    /// A hash of the keys that lead to it.
    path: u64,
    bytes: Vec<u8>,
}

impl Frame {
    pub fn to_bytes(&self) -> Vec<u8> {
        let columns = self.columns.iter().map(|it| &it.bytes[..]);
        Vec::from_iter([&self.head[..]].into_iter().chain(columns)).concat()
    }

    /// Becomes the frame of `body`, and gives the delta to that. A column that is `Null` there has
    /// not changed.
    pub fn replace(&mut self, mut body: Data) -> Result<Vec<u8>> {
        let (mut old, mut offset) = (Vec::new(), self.head.len());
        for column in self.columns.drain(..) {
            let length = column.bytes.len();
            old.push((offset, column));
            offset += length;
        }
        // For each column, where it was, and what it was there if that is something else.
        let mut origins = Vec::new();
        visit(&mut body, 0, DEPTH, &mut |path, data| {
            let earlier = old.iter().position(|it| it.1.path == path).map(|at| old.remove(at));
            let earlier = earlier.map(|(offset, column)| (offset, column.bytes));
            let (bytes, origin) = match (&mut *data, earlier) {
                (Data::Bytes(bytes), earlier) => {
                    let (offset, earlier) = earlier.unwrap_or_default();
                    (std::mem::take(bytes), (offset, Some(earlier)))
                }
                (Data::Null, Some((offset, bytes))) => (bytes, (offset, None)),
                _ => return,
            };
            *data = Data::Bytes(Vec::new());
            self.columns.push(Column { path, bytes });
            origins.push(origin);
        });
        let mut head = vec![START];
        write_number(self.columns.len(), &mut head);
        self.columns.iter().for_each(|it| write_number(it.bytes.len(), &mut head));
        head.extend(body.encode()?);
        let mut delta = delta::Writer::default();
        delta.add((0, &self.head), &head);
        self.head = head;
        for (Column { bytes, .. }, (offset, earlier)) in self.columns.iter().zip(origins) {
            match earlier {
                Some(earlier) => delta.add((offset, &earlier), bytes),
                None => delta.copy(offset, bytes.len()),
            }
        }
        delta.out.shrink_to_fit();
        Ok(delta.out)
    }
}

fn visit(data: &mut Data, path: u64, depth: u32, leaf: &mut impl FnMut(u64, &mut Data)) {
    match data {
        Data::Record(fields) if depth > 0 => {
            for (key, value) in fields {
                visit(value, FxBuildHasher.hash_one((path, key)), depth - 1, leaf);
            }
        }
        _ => leaf(path, data),
    }
}

/// The body in a frame's bytes, as a load takes it.
pub(super) fn decode(bytes: &[u8]) -> Result<Data> {
    let [START, rest @ ..] = bytes else { return decode_body(bytes) };
    let (body, mut columns) = split(rest).ok_or_else(|| impossible("a frame that is cut short"))?;
    let mut body = Data::decode(body)?;
    visit(&mut body, 0, DEPTH, &mut |_, data| {
        if let Data::Bytes(bytes) = data {
            *bytes = columns.next().unwrap_or_default().to_vec();
        }
    });
    unpack_sections(body)
}

fn split(mut bytes: &[u8]) -> Option<(&[u8], impl Iterator<Item = &[u8]>)> {
    let (count, mut lengths) = (read_number(&mut bytes)?, bytes);
    let total = (0..count).try_fold(0, |sum, _| read_number(&mut bytes)?.checked_add(sum))?;
    let (body, mut columns) = bytes.split_at(bytes.len().checked_sub(total)?);
    Some((body, (0..count).map_while(move |_| columns.split_off(..read_number(&mut lengths)?))))
}
