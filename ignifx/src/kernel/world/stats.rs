use super::World;

/// What one frame did.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct FrameStats {
    /// The frame's number. The first is 1.
    pub frame: u64,
    /// The delta it was given, in milliseconds.
    pub raw_ms: f32,
    /// The part of that which was cut off and will not be made up.
    pub dropped_ms: f32,
    /// Fixed steps run.
    pub fixed_steps: u32,
    /// Scripts that got `update`.
    pub scripts_updated: u32,
    /// Coroutines resumed.
    pub coroutines_resumed: u32,
    /// Entities removed.
    pub entities_destroyed: u32,
}

#[derive(Default)]
pub(in crate::kernel) struct Stats {
    pub current: FrameStats,
    pub last: FrameStats,
}

impl World {
    /// What the last finished frame did.
    pub fn frame_stats(&self) -> FrameStats {
        self.stats.last
    }
}
