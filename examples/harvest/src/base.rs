use ignifx::prelude::*;

/// Where a team brings its crystals.
#[component(type_id = "harvest/Base", allow_multiple = false)]
pub struct Base {
    #[field(readonly)]
    pub score: u32,
}

/// An event: a gatherer has brought crystals home.
pub struct Delivered {
    pub base: ComponentRef<Base>,
    pub by: Entity,
    pub crystals: u32,
}
