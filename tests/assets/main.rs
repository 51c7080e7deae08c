//! Loading, sharing, reloading and unloading assets.

mod addresses;
mod coroutines;
mod data;
mod dependencies;
mod fixture;
mod formats;
mod in_app;
mod lifetimes;
mod loading;
mod queue;
mod reloading;
mod sources;
mod unloading;
