//! Entities: their tree, transforms and labels.

mod hidden_scene;
mod hierarchy;
mod interpolation;
mod layers;
mod name_index;
mod names;
mod pose;
mod pose_mut;
mod poses;
mod properties;
mod rotation;
mod scene_order;
mod scenes;
mod search;
mod sibling_index;
mod spawn;
mod tags;
mod transform;
mod tree;
mod uid;

pub(in crate::kernel) use interpolation::{Interpolated, Interpolations};
pub use layers::Layers;
pub use pose::Pose;
pub use pose_mut::PoseMut;
pub(super) use poses::Transforms;
pub use spawn::EntityBuilder;
pub(in crate::kernel) use tags::Tags;
pub use transform::Transform;
pub(in crate::kernel) use tree::{Flags, Node, SceneNode, Tree};
pub use uid::Uid;
pub(in crate::kernel) use uid::Uids;
