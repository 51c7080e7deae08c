//! Leaving play mode loses nothing that was authored, whether or not a save could hold it.

use ignifx::capture::{Data, Loader, Saver};
use ignifx::prelude::*;
use ignifx::{CaptureReport, ComponentType, RestoreCause, Subsystem};
use ignifx_tests::{DT, code};

fn editor(builder: AppBuilder) -> App {
    builder.mode(Mode::Edit).strict().build().unwrap()
}

fn switch(app: &mut App, mode: Mode) -> Result {
    app.world_mut().set_mode(mode);
    app.step(DT)
}

fn play_and_stop(app: &mut App) -> Result {
    switch(app, Mode::Play)?;
    assert_eq!(app.world().mode(), Mode::Play);
    switch(app, Mode::Edit)?;
    assert_eq!(app.world().mode(), Mode::Edit);
    Ok(())
}

#[component(type_id = "authored/Lamp")]
struct Lamp {
    #[field]
    #[transient]
    watts: u32,
}

#[resource(type_id = "authored/Gain")]
struct Gain<T: Default + 'static> {
    #[field]
    #[transient]
    decibels: u32,
    _unit: T,
}

#[test]
fn fields_that_saves_leave_out_and_types_that_share_a_name_come_back() -> Result {
    let mut app = editor(App::builder());
    let world = app.world_mut();
    let post = world.spawn("Post");
    world.add(post, Lamp { watts: 40 })?;
    world.resource_mut::<Gain<u8>>().decibels = 3;
    world.resource_mut::<Gain<u16>>().decibels = 4;
    {
        #[component]
        struct Same;
        world.add(post, Same)?;
    }
    {
        #[component]
        struct Same;
        world.add(post, Same)?;
    }
    play_and_stop(&mut app)?;
    let world = app.world();
    assert_eq!(world.get::<Lamp>(post).map(|it| it.watts), Some(40));
    assert_eq!(world.component_ids(post).count(), 3);
    assert_eq!(world.resource::<Gain<u8>>().decibels, 3);
    assert_eq!(world.resource::<Gain<u16>>().decibels, 4);
    Ok(())
}

#[derive(Field)]
struct Line {
    replies: Vec<Line>,
}

#[derive(Default)]
struct Unready;

impl Capture for Unready {
    fn copy(&self) -> Result<Self> {
        Ok(Self)
    }

    fn save(&self, _: &mut Saver) -> Result<Data> {
        panic!("it is set up in `awake`")
    }

    fn load(_: &Data, _: &mut Loader) -> Result<Self> {
        Ok(Self)
    }
}

#[component]
struct Dialogue {
    #[field]
    lines: Vec<Line>,
    _voice: Unready,
}

#[test]
fn a_very_deep_field_comes_back_and_runtime_fields_are_not_saved() -> Result {
    let mut app = editor(App::builder());
    let lines = (0..120).fold(Vec::new(), |replies, _| vec![Line { replies }]);
    let guard = app.world_mut().spawn("Guard");
    app.world_mut().add(guard, Dialogue { lines, _voice: Unready })?;
    play_and_stop(&mut app)?;
    let first = app.world().get::<Dialogue>(guard).and_then(|it| it.lines.first());
    assert_eq!(std::iter::successors(first, |it| it.replies.first()).count(), 120);
    Ok(())
}

type Hook = fn(&mut World) -> Result;

struct Hooks {
    capture: Hook,
    play_stopped: Hook,
}

impl Subsystem for Hooks {
    const NAME: &str = "authored/hooks";
    type State = ();

    fn capture(world: &mut World, _: &mut CaptureReport) -> Result {
        (world.subsystem::<Self>()?.capture)(world)
    }

    fn restore((): (), _: &mut World, _: RestoreCause) -> Result {
        Ok(())
    }

    fn play_stopped(world: &mut World) -> Result {
        (world.subsystem::<Self>()?.play_stopped)(world)
    }
}

fn spawn_lamp(world: &mut World) -> Result {
    let entity = world.spawn("Spare");
    world.add(entity, Lamp::default()).map(drop)
}

#[test]
fn without_a_copy_neither_play_nor_a_load_replaces_the_edits() -> Result {
    let capture: Hook = |_| Err(Error::new(Code::new(9001), "the device is not open"));
    let mut app = editor(App::builder().subsystem(Hooks { capture, play_stopped: |_| Ok(()) }));
    let post = app.world_mut().spawn("Post");
    assert_eq!(code(switch(&mut app, Mode::Play)), 9001);
    let save = App::headless().save_to_bytes()?;
    assert_eq!(code(app.load_from_bytes(&save, Default::default())), 9001);
    app.step(DT)?;
    assert_eq!((app.world().mode(), app.world().name(post)), (Mode::Edit, Some("Post")));
    Ok(())
}

#[test]
fn hooks_that_spawn_disturb_no_handle() -> Result {
    #[component(type_id = "authored/Lamp", register = false)]
    struct NextLamp;

    let hooks = Hooks { capture: spawn_lamp, play_stopped: spawn_lamp };
    let mut app = editor(App::builder().subsystem(hooks));
    let posts = ["A", "B"].map(|name| app.world_mut().spawn(name));
    play_and_stop(&mut app)?;
    assert_eq!(posts.map(|it| app.world().name(it)), [Some("A"), Some("B")]);
    assert_eq!(app.world().query::<Lamp>().count(), 1);

    let report = app.world_mut().replace_types([ComponentType::of::<NextLamp>()])?;
    assert!(report.errors.is_empty(), "{report:?}");
    assert_eq!(app.world().query::<NextLamp>().count(), report.instances);
    assert!(report.instances > 1);
    Ok(())
}
