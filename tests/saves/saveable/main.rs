//! A game with no obstacle to saving. It has a binary of its own, since obstacles are found among
//! all the types that are linked in, and a save holds every resource that has an id.

#[path = "../fixture.rs"]
mod fixture;
#[path = "../forging.rs"]
mod forging;
mod kept_2;
mod keys;
mod rarities_1;
#[cfg(feature = "physics")]
mod release;
mod strict;
mod version_1;
