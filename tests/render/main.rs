//! The renderer and the window. What needs a graphics adapter or Xvfb is ignored by default, and
//! run by `tests/run`.

#[cfg(feature = "physics")]
mod colliders;
mod display;
mod files;
mod geometry;
mod headless;
mod lights;
mod marker;
mod models;
mod overlay;
mod passes;
mod stage;
mod surfaces;
mod sync;
mod tutorial;
mod version_1;
