//! The game that every engine plays: what its agents are, and the arithmetic that they do.

use std::ops::Range;

use ignifx::glam::Vec3;

/// A power of two, so that timers and tweens come out exactly alike however they are counted.
pub const DT: f32 = 1.0 / 64.0;

// An agent's kind is its script type. Only ignifx tells the two ranges of movers apart.
pub const LOCAL_MOVERS: Range<usize> = 0..8;
pub const FULL_MOVERS: Range<usize> = 8..16;
/// They read the `Health` of another entity.
pub const FOLLOWERS: Range<usize> = 16..18;
/// It waits in a coroutine, or counts a timer down.
pub const HOPPER: usize = 18;
/// It is tweened.
pub const BOBBER: usize = 19;
/// A mover that has every callback from `awake` to `on_destroy`.
pub const VETERAN: usize = 20;
/// A local script that takes about a microsecond.
pub const THINKER: usize = 21;

pub const HOP_SECONDS: f32 = 0.25;
pub const BOB_SECONDS: f32 = 0.5;

/// What to spawn. `R` is the engine's reference to a `Health`.
#[derive(Clone, Copy)]
pub struct Agent<R> {
    pub kind: usize,
    pub speed: f32,
    pub target: Option<R>,
}

/// Each kind moves in its own way, so that the compiler cannot merge their code.
#[inline(always)]
pub fn stride<const KIND: usize>(speed: f32, dt: f32) -> (usize, f32) {
    (KIND % 3, speed * (dt * (KIND + 1) as f32))
}

#[inline(always)]
pub fn advance<const KIND: usize>(position: &mut Vec3, speed: f32, dt: f32) {
    let (axis, distance) = stride::<KIND>(speed, dt);
    position[axis] += distance;
}

/// Counts a hopper's timer, and says whether it hops.
#[inline(always)]
pub fn is_hop_due(waited: &mut f32, dt: f32) -> bool {
    let is_due = *waited >= HOP_SECONDS;
    *waited = if is_due { dt } else { *waited + dt };
    is_due
}

/// Advances a bobber's tween, from 0 to 1 and back for ever, and gives its height.
#[inline(always)]
pub fn bob(phase: &mut f32, dt: f32) -> f32 {
    *phase += dt / BOB_SECONDS;
    *phase -= if *phase >= 2.0 { 2.0 } else { 0.0 };
    1.0 - (*phase - 1.0).abs()
}

#[inline(never)]
pub fn think(position: &mut Vec3, speed: f32, dt: f32) {
    for _ in 0..40 {
        *position = (position.cross(Vec3::ONE) + Vec3::new(speed, dt, 1.0)).normalize_or_zero();
    }
}

/// The SplitMix64 finaliser: a random number that depends only on `number`.
pub fn scramble(number: usize) -> usize {
    let mut bits = (number as u64).wrapping_add(0x9E37_79B9_7F4A_7C15);
    bits = (bits ^ bits >> 30).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    bits = (bits ^ bits >> 27).wrapping_mul(0x94D0_49BB_1331_11EB);
    (bits ^ bits >> 31) as usize
}

/// Runs one of the arms with `$kind` as the constant `$name`.
macro_rules! by_kind {
    ($kind:expr, $name:ident in { $([$($number:literal)*] => $body:expr,)* _ => $rest:expr $(,)? }) => {
        match $kind {
            $($($number => {
                const $name: usize = $number;
                $body
            })*)*
            _ => $rest,
        }
    };
}
pub(crate) use by_kind;
