//! Tweens and frame drivers.

mod control;
mod drivers;
mod easing;
mod sequences;
mod stage;
mod targets;
mod timing;
