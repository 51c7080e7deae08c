//! The frame, the lifecycle, entities, components and signals.
