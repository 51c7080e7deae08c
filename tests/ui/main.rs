//! Game UI and the inspector, worked headless with injected input.

mod driver;
mod game;
mod inspector;
mod replay;
