//! The part of [`Time`](super::Time) that is game state. Real time is not.

use crate::Result;
use crate::capture::impossible;

macro_rules! clocks {
    ($($(#[$doc:meta])* $field:ident: $type:ty as $key:literal,)*) => {
        #[derive(Clone, Default)]
        pub(in crate::kernel) struct Clocks {
            $($(#[$doc])* pub $field: $type,)*
        }

        record!(Clocks { $($field: $key),* });
    };
}

clocks! {
    fixed_delta: f32 as "fixedDelta",
    /// A write made during a frame, held until the next one.
    next_fixed_delta: Option<f32> as "nextFixedDelta",
    maximum_delta: f32 as "maximumDelta",
    scale: f32 as "scale",
    paused: bool as "paused",
    delta: f32 as "delta",
    unscaled_delta: f32 as "unscaledDelta",
    total: f64 as "total",
    unscaled_total: f64 as "unscaledTotal",
    fixed_total: f64 as "fixedTotal",
    accumulator: f64 as "accumulator",
    alpha: f32 as "alpha",
    frame_count: u64 as "frameCount",
}

impl Clocks {
    /// Refuses values that only a damaged save could have.
    pub(in crate::kernel) fn checked(self) -> Result<Self> {
        let steps = [self.fixed_delta, self.next_fixed_delta.unwrap_or(1.0), self.maximum_delta];
        let spans = [self.scale, self.delta, self.unscaled_delta, self.alpha].map(f64::from);
        let totals = [self.total, self.unscaled_total, self.fixed_total, self.accumulator];
        let is_possible = steps.iter().all(|it| it.is_finite() && *it > 0.0)
            && spans.iter().chain(&totals).all(|it| it.is_finite() && *it >= 0.0)
            && self.frame_count < u64::MAX / 2;
        if is_possible { Ok(self) } else { Err(impossible("clocks that no game could have")) }
    }
}
