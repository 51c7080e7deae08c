//! Tweens and frame drivers.

mod control;
mod coroutines;
mod drivers;
mod easing;
mod sequences;
mod stage;
mod stopping;
mod targets;
mod timing;
