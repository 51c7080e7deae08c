//! Game states, the app's lifecycle and edit mode.

mod authored_copy;
mod cast;
mod chaos;
mod covering;
mod editing;
mod lifecycle;
mod model;
mod stopping;
mod transitions;
