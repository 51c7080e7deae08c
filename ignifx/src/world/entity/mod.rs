//! Entities: their tree, transforms and labels.

mod backstage;
mod glide;
mod hierarchy;
mod layers;
mod name_index;
mod names;
mod pose;
mod poses;
mod properties;
mod scene_order;
mod scenes;
mod search;
mod sibling_index;
mod spawn;
mod tags;
mod transform;
mod tree;
mod uid;

pub(super) use glide::{Glide, Glides};
pub use layers::Layers;
pub use pose::{Pose, PoseMut};
pub(super) use poses::Transforms;
pub use spawn::EntityBuilder;
pub(super) use tags::Tags;
pub use transform::Transform;
pub(super) use tree::{Flags, Node, SceneNode, Tree};
pub use uid::Uid;
pub(super) use uid::Uids;
