//! Characters on level geometry, built both of boxes and as one mesh.

mod courses;
mod ground;
mod level;
mod shapes;
mod steps;
mod walker;
