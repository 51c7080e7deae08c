use std::f32::consts::{PI, TAU};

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
        }
    }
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
