//! Reproducible random numbers.
//!
//! Sampling is written here rather than taken from `rand`, whose distributions may change between
//! releases: a seed has to give the same game for good.

use std::cell::RefCell;
use std::f32::consts::TAU;
use std::ops::{Range, RangeInclusive};

use glam::{Vec2, Vec3};
use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

use crate::capture::Capture;
use crate::kernel::sealed::Sealed;

/// A seeded random generator (PCG32). Each app has one, at [`World::random`](crate::World::random).
///
/// Drawing takes `&self`, so it can be an argument to a call that borrows the context.
///
/// ```
/// use ignifx::Random;
///
/// let [one, other] = [Random::new(7), Random::new(7)];
/// let roll = one.range(1..=6);
/// assert!((1..=6).contains(&roll));
/// assert_eq!(other.range(1..=6), roll);
/// ```
#[derive(Clone, Debug)]
pub struct Random(RefCell<Pcg32>);

/// The generator as save games hold it, whatever the crate behind it calls its fields.
#[derive(Capture)]
struct SavedRandom {
    state: u64,
    stream: u64,
}

capture_as! {
    Random => SavedRandom:
        |it| SavedRandom { state: it.0.borrow().state(), stream: it.0.borrow().stream() },
        |read| Self(RefCell::new(Pcg32::from_state(read.state, read.stream)));
}

impl Random {
    /// A generator of your own, for a stream apart from the app's.
    pub fn new(seed: u64) -> Self {
        Self(RefCell::new(Pcg32::seed_from_u64(seed)))
    }

    /// 64 random bits.
    pub fn bits(&self) -> u64 {
        self.0.borrow_mut().next_u64()
    }

    /// A number in `0.0..1.0`.
    pub fn value(&self) -> f32 {
        (self.0.borrow_mut().next_u32() >> 8) as f32 / (1 << 24) as f32
    }

    /// A number in a range such as `0..10`, `1..=6` or `-1.0..1.0`. An empty range gives its start.
    pub fn range<T>(&self, range: impl RandomRange<T>) -> T {
        range.sample(self)
    }

    /// True with the given probability.
    pub fn chance(&self, probability: f32) -> bool {
        self.value() < probability
    }

    /// One of `items`, unless there are none.
    pub fn pick<'a, T>(&self, items: &'a [T]) -> Option<&'a T> {
        items.get(self.range(0..items.len()))
    }

    /// Puts `items` in random order.
    pub fn shuffle<T>(&self, items: &mut [T]) {
        for last in (1..items.len()).rev() {
            items.swap(last, self.range(0..=last));
        }
    }

    /// A unit vector in the plane.
    pub fn direction_2d(&self) -> Vec2 {
        Vec2::from_angle(self.value() * TAU)
    }

    /// A unit vector in space.
    pub fn direction(&self) -> Vec3 {
        let z: f32 = self.range(-1.0..=1.0);
        (self.direction_2d() * (1.0 - z * z).sqrt()).extend(z)
    }

    /// A number in `0..count`, for a `count` of at most 2⁶⁴. The bias is below `count` in 2⁶⁴.
    fn below(&self, count: i128) -> i128 {
        ((u128::from(self.bits()) * count.max(0) as u128) >> 64) as i128
    }
}

/// A range that [`Random::range`] can draw from: `a..b` or `a..=b`, of whole numbers or floats.
///
/// It is sealed.
pub trait RandomRange<T>: Sealed<Random> {
    #[doc(hidden)]
    fn sample(self, random: &Random) -> T;
}

impl<T> Sealed<Random> for Range<T> {}
impl<T> Sealed<Random> for RangeInclusive<T> {}

// One impl for each form of range, so that the type of the result is known from the literals, and
// `range(-1.0..1.0) * speed` takes that of `speed`.
impl<T: Number> RandomRange<T> for Range<T> {
    fn sample(self, random: &Random) -> T {
        T::sample_below(self.start, self.end, random)
    }
}

impl<T: Number> RandomRange<T> for RangeInclusive<T> {
    fn sample(self, random: &Random) -> T {
        let (start, end) = self.into_inner();
        T::sample_through(start, end, random)
    }
}

#[diagnostic::on_unimplemented(message = "a random range is of integers or floats, not `{Self}`")]
pub trait Number {
    fn sample_below(start: Self, end: Self, random: &Random) -> Self;
    fn sample_through(start: Self, end: Self, random: &Random) -> Self;
}

macro_rules! whole_ranges {
    ($($number:ty)*) => {$(
        impl Number for $number {
            fn sample_below(start: Self, end: Self, random: &Random) -> Self {
                (start as i128 + random.below(end as i128 - start as i128)) as Self
            }

            fn sample_through(start: Self, end: Self, random: &Random) -> Self {
                (start as i128 + random.below(end as i128 - start as i128 + 1)) as Self
            }
        }
    )*};
}
whole_ranges!(i8 i16 i32 i64 isize u8 u16 u32 u64 usize);

macro_rules! float_ranges {
    ($($number:ty)*) => {$(
        impl Number for $number {
            fn sample_below(start: Self, end: Self, random: &Random) -> Self {
                Self::sample_through(start, end.next_down(), random)
            }

            fn sample_through(start: Self, end: Self, random: &Random) -> Self {
                let share = ((random.bits() >> 11) as f64 / (1_u64 << 53) as f64) as Self;
                (start * (1.0 - share) + end * share).min(end).max(start)
            }
        }
    )*};
}
float_ranges!(f32 f64);
