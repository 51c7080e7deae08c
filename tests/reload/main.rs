//! Hot reload within one program: replacing types, and reloading scenes and files.

mod bystanders;
mod cast;
mod files;
mod patching;
mod recreating;
mod refusing;
