//! What recordings need of the subsystem that delivers the player's input.

use serde::Serialize;
use serde::de::DeserializeOwned;

use super::recording::{RecordingData, damaged};
use crate::capture::{Data, load_by_serde, save_by_serde};
use crate::{AppBuilder, Result, World};

/// The events that reach a game from outside, which a recording holds and a replay gives back.
///
/// An app has one source, the built-in input. A new device needs none of its own: it sends
/// `InputEvent`s.
pub trait InputSource: 'static {
    /// The settings that events are read with, as a struct.
    type Setup: Serialize + DeserializeOwned;
    /// One thing that happened.
    type Event: Serialize + DeserializeOwned;

    /// The settings as they are now.
    fn setup(world: &World) -> Self::Setup;

    /// Takes on a recording's settings as its replay starts, and the viewer's own when it ends.
    fn apply_setup(world: &mut World, setup: &Self::Setup);

    /// Brings what no snapshot holds, such as the screen's size, to where `earlier` events left it.
    fn seek<'a>(
        world: &mut World,
        setup: &Self::Setup,
        earlier: impl Iterator<Item = &'a Self::Event>,
    );

    /// The events that are about to reach this frame.
    fn pending(world: &World) -> &[Self::Event];

    /// Puts recorded events in their place.
    fn replace_pending(world: &mut World, events: &[Self::Event]);
}

impl AppBuilder {
    /// Makes `S` the app's [`InputSource`], in place of any other.
    pub fn input_source<S: InputSource>(self) -> Self {
        self.configure(|world| {
            world.saving.input_source = Some(ErasedInputSource {
                setup: |world| save_by_serde(&S::setup(world)),
                pending: |world| {
                    let events = S::pending(world);
                    (!events.is_empty()).then(|| save_by_serde(&events)).transpose()
                },
                open: |world, recording| Ok(Box::new(Events::<S>::read(world, recording)?)),
            });
        })
    }
}

/// An [`InputSource`], without its type.
#[derive(Clone, Copy)]
pub(in crate::kernel) struct ErasedInputSource {
    pub(super) setup: fn(&World) -> Result<Data>,
    pub(super) pending: fn(&World) -> Result<Option<Data>>,
    pub(super) open: fn(&World, &RecordingData) -> Result<Box<dyn Playback>>,
}

/// The input of one recording, as it is played.
pub(super) trait Playback {
    fn start(&self, world: &mut World);
    fn seek(&self, world: &mut World, frame: u64);
    fn send(&self, world: &mut World, frame: u64);
    fn stop(&self, world: &mut World);
}

struct Events<S: InputSource> {
    recorded: S::Setup,
    viewer_setup: S::Setup,
    by_frame: Vec<(u64, Vec<S::Event>)>,
}

impl<S: InputSource> Events<S> {
    fn read(world: &World, recording: &RecordingData) -> Result<Self> {
        let frames = recording.input.iter().map(|(frame, it)| Ok((*frame, load_by_serde(it)?)));
        let read = frames.collect::<Result<_>>().and_then(|by_frame| {
            let recorded = load_by_serde(&recording.start.input)?;
            Ok(Self { recorded, viewer_setup: S::setup(world), by_frame })
        });
        read.map_err(|error| damaged(error.message()))
    }
}

impl<S: InputSource> Playback for Events<S> {
    fn start(&self, world: &mut World) {
        self.seek(world, 0);
        S::apply_setup(world, &self.recorded);
    }

    fn seek(&self, world: &mut World, frame: u64) {
        let earlier = self.by_frame.iter().take_while(|it| it.0 < frame);
        S::seek(world, &self.recorded, earlier.flat_map(|it| &it.1));
    }

    fn send(&self, world: &mut World, frame: u64) {
        let found = self.by_frame.binary_search_by_key(&frame, |it| it.0);
        S::replace_pending(world, found.map_or(&[], |at| &self.by_frame[at].1));
    }

    fn stop(&self, world: &mut World) {
        S::apply_setup(world, &self.viewer_setup);
    }
}
