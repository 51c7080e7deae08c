//! What leaving play mode does to subsystems, and to what cannot be saved.

use std::cell::Cell;
use std::rc::Rc;

use ignifx::capture::{Data, Loader, Saver};
use ignifx::prelude::*;
use ignifx::{CaptureReport, ComponentType, RestoreCause, Subsystem};
use ignifx_tests::{Log, run};

fn switch(app: &mut App, mode: Mode) {
    app.world_mut().set_mode(mode);
    run(app, 1);
}

fn editor() -> AppBuilder {
    App::builder().strict().mode(Mode::Edit)
}

/// A track that can be copied, but has a name to be saved by only if its number is even.
#[derive(Clone, Copy, Default)]
struct Track(u32);

impl Capture for Track {
    fn copy(&self) -> Result<Self> {
        Ok(*self)
    }

    fn save(&self, saver: &mut Saver) -> Result<Data> {
        if self.0.is_multiple_of(2) {
            self.0.save(saver)
        } else {
            Err(Error::new(Code::NOT_CAPTURED, "nameless"))
        }
    }

    fn load(data: &Data, loader: &mut Loader) -> Result<Self> {
        u32::load(data, loader).map(Self)
    }
}

struct Jukebox(Track, Log);

impl Subsystem for Jukebox {
    const NAME: &str = "states/jukebox";
    type State = Track;

    fn capture(world: &mut World, _: &mut CaptureReport) -> Result<Track> {
        Ok(world.subsystem::<Self>()?.0)
    }

    fn play_stopped(world: &mut World) -> Result {
        let Self(track, log) = world.subsystem()?;
        log.push(format!("stopped at {} with {}", track.0, world.entity_count()));
        Ok(())
    }

    fn restore(track: Track, world: &mut World, cause: RestoreCause) -> Result {
        let log = &world.subsystem::<Self>()?.1;
        log.push(format!("{cause:?} to {} with {}", track.0, world.entity_count()));
        Ok(())
    }
}

#[test]
fn a_subsystem_hears_that_play_has_stopped_and_gets_its_state_from_when_it_began() {
    let log = Log::default();
    let mut app = editor().subsystem(Jukebox(Track(0), log.clone())).build().unwrap();
    app.world_mut().spawn("Authored");
    for track in [2, 3, 4] {
        app.world_mut().subsystem_mut::<Jukebox>().unwrap().0 = Track(track);
        switch(&mut app, Mode::Play);
        app.world_mut().spawn("Played");
        app.world_mut().subsystem_mut::<Jukebox>().unwrap().0 = Track(9);
        switch(&mut app, Mode::Edit);
        assert_eq!(log.take(), ["stopped at 9 with 0".into(), format!("Stop to {track} with 1")]);
    }
}

thread_local!(static CLOSED: Cell<u32> = const { Cell::new(0) });

#[derive(Default)]
struct Device;

impl Drop for Device {
    fn drop(&mut self) {
        CLOSED.set(CLOSED.get() + 1);
    }
}

#[asset(extensions("wave"))]
struct Wave(std::sync::Arc<u32>);

impl Load for Wave {
    fn load(file: &mut AssetFile) -> Result<Self, LoadError> {
        file.json().map(|it: u32| Self(it.into()))
    }
}

#[component]
struct Speaker<T: Default + 'static> {
    #[field]
    waves: Vec<Asset<Wave>>,
    cache: T,
    _device: Device,
}

#[resource]
struct Volume<T: Default + 'static> {
    #[field]
    level: u32,
    cache: T,
}

#[test]
fn a_game_that_cannot_be_saved_can_be_edited() {
    let mut app = editor().build().unwrap();
    let world = app.world_mut();
    let (radio, assets) = (world.spawn("Radio"), world.assets());
    let waves = vec![assets.add(Wave(1.into())), assets.add_at("b.wave", Wave(2.into())).unwrap()];
    world.add(radio, Speaker { waves, cache: Rc::new(1_u8), _device: Device }).unwrap();
    world.set_resource(Volume { level: 3, cache: Rc::new(1_u8) }).unwrap();
    for stops in 0..2 {
        switch(&mut app, Mode::Play);
        assert_eq!(CLOSED.get(), stops, "no copy of the component is made");
        let world = app.world_mut();
        world.get_mut::<Speaker<Rc<u8>>>(radio).unwrap().waves.clear();
        world.set_resource(Volume { level: 9, cache: Rc::new(2_u8) }).unwrap();
        run(&mut app, 600);

        switch(&mut app, Mode::Edit);
        let speaker = app.world().get::<Speaker<Rc<u8>>>(radio).unwrap();
        assert!(speaker.waves.iter().map(|it| *it.value().unwrap().0).eq([1, 2]));
        let volume = app.world().resource::<Volume<Rc<u8>>>();
        assert_eq!((*speaker.cache, volume.level, *volume.cache), (0, 3, 2));
    }
}

#[component(type_id = "states/Lamp")]
struct Lamp {
    #[field]
    watts: u32,
}

#[test]
fn a_type_that_is_replaced_in_play_is_rebuilt_from_its_authored_fields() {
    #[component(type_id = "states/Lamp", register = false)]
    struct NextLamp {
        #[field(default = true)]
        is_on: bool,
        #[field]
        watts: f32,
    }

    let mut app = editor().build().unwrap();
    let desk = app.world_mut().spawn("Desk");
    app.world_mut().add(desk, Lamp { watts: 40 }).unwrap();
    switch(&mut app, Mode::Play);
    app.world_mut().get_mut::<Lamp>(desk).unwrap().watts = 60;
    app.world_mut().replace_types([ComponentType::of::<NextLamp>()]).unwrap();
    switch(&mut app, Mode::Edit);
    let &NextLamp { is_on, watts } = app.world().get(desk).unwrap();
    assert_eq!((is_on, watts), (true, 40.0));
}

#[test]
fn a_copy_that_the_new_code_cannot_read_is_kept_and_play_goes_on() {
    #[component(type_id = "states/Lamp", register = false, schema_version = 2, migrate = migrate)]
    struct Fussy;

    fn migrate(_: u32, _: &mut Props) -> Result {
        Err(Error::new(Code::SAVE_MISMATCH, "no way"))
    }

    let log = Log::default();
    let mut app = log.failures().mode(Mode::Edit).build().unwrap();
    let desk = app.world_mut().spawn("Desk");
    app.world_mut().add(desk, Lamp { watts: 40 }).unwrap();
    switch(&mut app, Mode::Play);
    app.world_mut().destroy_immediate(desk).unwrap();
    app.world_mut().replace_types([ComponentType::of::<Fussy>()]).unwrap();
    switch(&mut app, Mode::Edit);
    assert!(matches!(&log.take()[..], [failure] if failure.contains("no way")));
    assert_eq!(app.world().mode(), Mode::Play);

    app.world_mut().replace_types([ComponentType::of::<Lamp>()]).unwrap();
    switch(&mut app, Mode::Edit);
    assert_eq!(app.world().get::<Lamp>(desk).unwrap().watts, 40);
}
