//! A game with no obstacle to saving. It has a binary of its own, since obstacles are found among
//! all the types that are linked in, and a save holds every resource that has an id.

mod strict;
mod version_1;
