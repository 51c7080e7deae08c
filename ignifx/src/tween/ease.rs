use std::f32::consts::{FRAC_PI_2, PI, TAU};

use crate::Field;

/// The shape of a tween's motion. It is a field type, so that a designer can choose one.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Field)]
#[non_exhaustive]
pub enum Ease {
    /// Constant speed.
    #[default]
    Linear,
    /// Starts slowly.
    QuadIn,
    /// Ends slowly.
    QuadOut,
    /// Starts and ends slowly.
    QuadInOut,
    /// Starts very slowly.
    CubicIn,
    /// Ends very slowly.
    CubicOut,
    /// Starts and ends very slowly.
    CubicInOut,
    /// Half a cosine wave: the gentlest start and end.
    SineInOut,
    /// Overshoots once, and comes back.
    BackOut,
    /// Overshoots, and swings to rest.
    ElasticOut,
    /// Lands like a dropped ball.
    BounceOut,
    /// A quarter of a cosine wave: the gentlest start.
    SineIn,
    /// A quarter of a sine wave: the gentlest end.
    SineOut,
    /// Starts slowly, by the fourth power.
    QuartIn,
    /// Ends slowly, by the fourth power.
    QuartOut,
    /// Starts and ends slowly, by the fourth power.
    QuartInOut,
    /// Starts slowly, by the fifth power.
    QuintIn,
    /// Ends slowly, by the fifth power.
    QuintOut,
    /// Starts and ends slowly, by the fifth power.
    QuintInOut,
    /// Starts slowly, by an exponential.
    ExpoIn,
    /// Ends slowly, by an exponential.
    ExpoOut,
    /// Starts and ends slowly, by an exponential.
    ExpoInOut,
    /// Starts slowly, by a quarter circle.
    CircIn,
    /// Ends slowly, by a quarter circle.
    CircOut,
    /// Starts and ends slowly, by a quarter circle.
    CircInOut,
    /// Draws back once before it starts.
    BackIn,
    /// Draws back, and overshoots.
    BackInOut,
    /// Swings ever wider before it starts.
    ElasticIn,
    /// Swings at both ends.
    ElasticInOut,
    /// Bounces ever higher before it starts.
    BounceIn,
    /// Bounces at both ends.
    BounceInOut,
}

impl Ease {
    /// Every easing.
    pub const ALL: &[Self] = &[
        Self::Linear,
        Self::QuadIn,
        Self::QuadOut,
        Self::QuadInOut,
        Self::CubicIn,
        Self::CubicOut,
        Self::CubicInOut,
        Self::SineInOut,
        Self::BackOut,
        Self::ElasticOut,
        Self::BounceOut,
        Self::SineIn,
        Self::SineOut,
        Self::QuartIn,
        Self::QuartOut,
        Self::QuartInOut,
        Self::QuintIn,
        Self::QuintOut,
        Self::QuintInOut,
        Self::ExpoIn,
        Self::ExpoOut,
        Self::ExpoInOut,
        Self::CircIn,
        Self::CircOut,
        Self::CircInOut,
        Self::BackIn,
        Self::BackInOut,
        Self::ElasticIn,
        Self::ElasticInOut,
        Self::BounceIn,
        Self::BounceInOut,
    ];

    /// How far along the value is at progress `t`: exactly 0 up to 0, and exactly 1 from 1 on.
    #[inline]
    pub fn apply(self, t: f32) -> f32 {
        if t <= 0.0 {
            0.0
        } else if t >= 1.0 {
            1.0
        } else {
            self.between(t)
        }
    }

    #[inline(always)]
    fn between(self, t: f32) -> f32 {
        let left = 1.0 - t;
        match self {
            Self::Linear => t,
            Self::QuadIn => t * t,
            Self::QuadOut => 1.0 - left * left,
            Self::QuadInOut if t < 0.5 => 2.0 * t * t,
            Self::QuadInOut => 1.0 - 2.0 * left * left,
            Self::CubicIn => t * t * t,
            Self::CubicOut => 1.0 - left * left * left,
            Self::CubicInOut if t < 0.5 => 4.0 * t * t * t,
            Self::CubicInOut => 1.0 - 4.0 * left * left * left,
            Self::SineInOut => (1.0 - (PI * t).cos()) / 2.0,
            Self::BackOut => 1.0 + left * left * (1.70158 - 2.70158 * left),
            Self::ElasticOut => 1.0 + (-10.0 * t).exp2() * ((10.0 * t - 0.75) * TAU / 3.0).sin(),
            Self::BounceOut => bounce(t),
            Self::SineIn => 1.0 - (FRAC_PI_2 * t).cos(),
            Self::SineOut => (FRAC_PI_2 * t).sin(),
            Self::QuartIn => quart(t),
            Self::QuartOut => 1.0 - quart(left),
            Self::QuartInOut => in_out(t, quart),
            Self::QuintIn => quint(t),
            Self::QuintOut => 1.0 - quint(left),
            Self::QuintInOut => in_out(t, quint),
            Self::ExpoIn => expo(t),
            Self::ExpoOut => 1.0 - expo(left),
            Self::ExpoInOut => in_out(t, expo),
            Self::CircIn => circ(t),
            Self::CircOut => 1.0 - circ(left),
            Self::CircInOut => in_out(t, circ),
            Self::BackIn => back(t, 1.70158),
            // Each half is half as high, so it is made to overshoot by the same tenth.
            Self::BackInOut => in_out(t, |t| back(t, 1.70158 * 1.525)),
            Self::ElasticIn => elastic(t, 0.3),
            Self::ElasticInOut => in_out(t, |t| elastic(t, 0.45)),
            Self::BounceIn => 1.0 - bounce(left),
            Self::BounceInOut => in_out(t, |t| 1.0 - bounce(1.0 - t)),
        }
    }
}

/// `ease_in` for the first half, and its mirror image for the second.
fn in_out(t: f32, ease_in: impl Fn(f32) -> f32) -> f32 {
    if t < 0.5 { ease_in(2.0 * t) / 2.0 } else { 1.0 - ease_in(2.0 - 2.0 * t) / 2.0 }
}

fn quart(t: f32) -> f32 {
    t * t * t * t
}

fn quint(t: f32) -> f32 {
    quart(t) * t
}

fn expo(t: f32) -> f32 {
    (10.0 * (t - 1.0)).exp2()
}

fn circ(t: f32) -> f32 {
    1.0 - (1.0 - t * t).sqrt()
}

fn back(t: f32, overshoot: f32) -> f32 {
    t * t * ((overshoot + 1.0) * t - overshoot)
}

fn elastic(t: f32, period: f32) -> f32 {
    expo(t) * ((t - 1.0) * TAU / period).cos()
}

/// Four parabolas, each with the time and height of its turning point.
fn bounce(t: f32) -> f32 {
    let (centre, height) = match t * 2.75 {
        ..1.0 => (0.0, 0.0),
        ..2.0 => (1.5, 0.75),
        ..2.5 => (2.25, 0.9375),
        _ => (2.625, 0.984375),
    };
    let offset = t - centre / 2.75;
    7.5625 * offset * offset + height
}

/// Reads a name in any letter case, such as `cubicInOut`.
impl std::str::FromStr for Ease {
    type Err = crate::Error;

    fn from_str(name: &str) -> crate::Result<Self> {
        let named = |ease: &Self| ignifx_format::rules::same_name(name, &format!("{ease:?}"));
        Self::ALL.iter().copied().find(named).ok_or_else(|| {
            let message = format!("{name:?} is not an easing; they are {:?}", Self::ALL);
            crate::Error::new(crate::Code::BAD_TWEEN_OPTION, message)
        })
    }
}
