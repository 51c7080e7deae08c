//! Loading, sharing, reloading and unloading assets.

mod addresses;
mod dependencies;
mod fixture;
mod formats;
mod loading;
mod queue;
mod reloading;
mod unloading;
