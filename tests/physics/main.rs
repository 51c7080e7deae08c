//! Physics: bodies, colliders, contacts, characters and queries.

mod bodies;
mod characters;
mod colliders;
mod contacts;
mod drawing;
mod faults;
mod fixture;
mod joints;
mod kinematic;
mod mirrors;
mod motion;
mod onlookers;
mod parents;
mod platformer;
mod queries;
mod random;
mod scenes;
mod shapes;
mod siblings;
mod states;
mod teleports;
mod walking;
