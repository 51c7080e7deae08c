//! The frame, the lifecycle, entities, components and signals.

mod activation;
mod calls;
mod chaos;
mod components;
mod destruction;
mod entities;
mod errors;
mod failures;
mod frame;
mod labels;
mod limits;
mod lookups;
mod pairs;
mod poses;
mod repeated_lookups;
mod sample;
mod siblings;
mod signals;
mod stretches;
mod time;
mod transforms;
mod waking;
mod watching;
