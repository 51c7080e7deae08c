//! Surroundings in which generated code must compile without a warning, and work.

#![deny(warnings)]

extern crate ignifx as engine;

mod callbacks;
mod generics;
mod items;
mod no_prelude;
mod shadowed;
pub mod strict;

use ignifx::prelude::*;

/// Adds `component` to an entity, and returns the app after one frame of 1/16 s.
fn run(component: impl Component) -> (App, Entity) {
    let mut app = App::builder().strict().build().unwrap();
    let entity = app.world_mut().spawn("Subject");
    app.world_mut().add(entity, component).unwrap();
    app.step(0.0625).unwrap();
    (app, entity)
}

/// What `read` sees in `component` after one frame.
fn after_a_frame<T: Component, R>(component: T, read: impl FnOnce(&T) -> R) -> R {
    let (app, entity) = run(component);
    read(app.world().get(entity).unwrap())
}
