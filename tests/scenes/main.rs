//! Scene files and prefabs.

mod bad_files;
mod comments;
mod dangling;
mod fixture;
mod formatting;
mod instances;
mod instantiating;
mod keeping;
mod kinds;
mod limits;
mod loading;
mod many;
mod overrides;
mod positions;
mod random;
mod reverting;
mod saving;
mod schema_changes;
mod typed_files;
mod values;
mod version_1;
