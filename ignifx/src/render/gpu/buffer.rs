//! Buffers that grow, and are sent only what changed.

use bytemuck::{Pod, cast_slice};

use super::device::Device;
use crate::render::table::Table;

pub(super) struct Buffer {
    pub raw: wgpu::Buffer,
    /// What [`set`](Self::set) last sent.
    sent: Vec<u8>,
    is_filled: bool,
}

impl Buffer {
    pub fn new(device: &Device, usage: wgpu::BufferUsages, size: usize) -> Self {
        Self { raw: device.empty_buffer(size as u64, usage), sent: Vec::new(), is_filled: false }
    }

    /// Makes the buffer hold `items`.
    pub fn set<T: Pod>(&mut self, device: &Device, items: &[T]) {
        let bytes: &[u8] = cast_slice(items);
        if self.sent != bytes {
            self.reserve(device, bytes.len());
            self.write(device, 0, bytes);
            bytes.clone_into(&mut self.sent);
        }
    }

    /// Sends the written parts of `table`, and says whether the buffer is a new one.
    pub fn upload_changes<T: Pod>(&mut self, device: &Device, table: &mut Table<T>) -> bool {
        let written = table.take_written();
        let is_first = !std::mem::replace(&mut self.is_filled, true);
        let replaced = self.reserve(device, size_of_val(table.items())) || is_first;
        if replaced {
            self.write(device, 0, cast_slice(table.items()));
        } else {
            for run in written {
                self.write(device, run.start * size_of::<T>(), cast_slice(&table.items()[run]));
            }
        }
        replaced
    }

    fn reserve(&mut self, device: &Device, size: usize) -> bool {
        let grows = size as u64 > self.raw.size();
        if grows {
            self.raw = device
                .empty_buffer((size + size / 2).next_multiple_of(48) as u64, self.raw.usage());
        }
        grows
    }

    fn write(&self, device: &Device, offset: usize, bytes: &[u8]) {
        device.count_upload(bytes.len());
        device.queue.write_buffer(&self.raw, offset as u64, bytes);
    }
}
