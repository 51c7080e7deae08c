//! A clock reading for each coroutine, kept apart from the table since most are never set.

/// By entry. It takes no room, in the world or in a snapshot, until a reading is set.
#[derive(Clone)]
pub(super) struct Readings {
    values: Vec<f64>,
    unset: f64,
}

impl Readings {
    pub(super) const fn all(unset: f64) -> Self {
        Self { values: Vec::new(), unset }
    }

    #[inline]
    pub(super) fn get(&self, index: usize) -> f64 {
        self.values.get(index).copied().unwrap_or(self.unset)
    }

    #[inline]
    pub(super) fn set(&mut self, index: usize, reading: f64) {
        if let Some(value) = self.values.get_mut(index) {
            *value = reading;
        } else if reading.to_bits() != self.unset.to_bits() {
            self.values.resize(index, self.unset);
            self.values.push(reading);
        }
    }
}
