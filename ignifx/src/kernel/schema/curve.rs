/// One point of a [`Curve`]. Tangents are slopes, in value per unit of time.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct CurveKey {
    /// Where the key is.
    pub time: f32,
    /// The curve's value there.
    pub value: f32,
    /// The slope at which the curve arrives.
    pub in_tangent: f32,
    /// The slope at which it leaves.
    pub out_tangent: f32,
}

impl CurveKey {
    /// A key with these slopes.
    pub const fn new(time: f32, value: f32, in_tangent: f32, out_tangent: f32) -> Self {
        Self { time, value, in_tangent, out_tangent }
    }

    /// A key at which the curve is level.
    pub const fn flat(time: f32, value: f32) -> Self {
        Self { time, value, in_tangent: 0.0, out_tangent: 0.0 }
    }

    /// The four numbers in the order that files have them.
    pub const fn to_array(self) -> [f32; 4] {
        [self.time, self.value, self.in_tangent, self.out_tangent]
    }
}

impl From<[f32; 4]> for CurveKey {
    fn from([time, value, in_tangent, out_tangent]: [f32; 4]) -> Self {
        Self { time, value, in_tangent, out_tangent }
    }
}

/// A value that changes over time: a cubic Hermite spline through keys.
///
/// ```
/// use ignifx::schema::{Curve, CurveKey};
///
/// let bump = Curve::new([CurveKey::flat(0.0, 0.0), CurveKey::flat(1.0, 4.0), CurveKey::flat(2.0, 0.0)]);
/// assert_eq!([0.5, 1.0, 9.0].map(|time| bump.evaluate(time)), [2.0, 4.0, 0.0]);
/// ```
#[derive(Clone, Debug, Default, PartialEq, crate::Capture)]
pub struct Curve {
    keys: Vec<CurveKey>,
}

impl Curve {
    /// The curve through `keys`, which are sorted by time. Two keys at one time make a jump.
    pub fn new(keys: impl IntoIterator<Item = impl Into<CurveKey>>) -> Self {
        let mut keys: Vec<CurveKey> = keys.into_iter().map(Into::into).collect();
        keys.sort_by(|a, b| a.time.total_cmp(&b.time));
        Self { keys }
    }

    /// A straight line from `from` at time 0 to `to` at time 1.
    pub fn linear(from: f32, to: f32) -> Self {
        let slope = to - from;
        Self::new([[0.0, from, slope, slope], [1.0, to, slope, slope]])
    }

    /// The keys, in order of time.
    pub fn keys(&self) -> &[CurveKey] {
        &self.keys
    }

    /// The value at `time`. It is level before the first key and after the last, and 0 with none.
    pub fn evaluate(&self, time: f32) -> f32 {
        let (before, after) = self.keys.split_at(self.keys.partition_point(|key| key.time <= time));
        match (before.last(), after.first()) {
            (Some(from), Some(to)) => {
                let span = to.time - from.time;
                let t = (time - from.time) / span;
                let blend = t * t * (3.0 - 2.0 * t);
                let bend = t * (1.0 - t) * ((1.0 - t) * from.out_tangent - t * to.in_tangent);
                from.value + (to.value - from.value) * blend + span * bend
            }
            (Some(key), None) | (None, Some(key)) => key.value,
            (None, None) => 0.0,
        }
    }

    pub(super) fn is_finite(&self) -> bool {
        self.keys.iter().flat_map(|key| key.to_array()).all(f32::is_finite)
    }
}

capture_as! {
    CurveKey => [f32; 4]: |it| it.to_array(), |read| <Self as From<[f32; 4]>>::from(read);
}
