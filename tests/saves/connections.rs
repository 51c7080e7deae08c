//! Signals, events and deferred work.

use ignifx::Source;
use ignifx::prelude::*;
use ignifx_tests::{Log, run};

use crate::lifecycle::Diary;
use crate::{continues_exactly, reloaded};

#[derive(Capture)]
struct Rang(u64);

#[script]
struct Bell {
    rung: Signal<u64>,
    /// The same signal.
    twin: Signal<u64>,
}

#[script]
impl Bell {
    fn awake(&mut self) {
        self.twin = self.rung.clone();
    }

    fn update(&mut self, cx: &mut Ctx) {
        let frame = cx.time().frame_count();
        self.twin.emit(cx, frame);
        cx.emit(Rang(frame));
        cx.defer(sweep);
        cx.defer(Self::polish);
    }

    fn polish(world: &mut World) -> Result {
        write(world, "polished");
        Ok(())
    }
}

fn write(world: &mut World, line: impl ToString) {
    world.resource_mut::<Diary>().lines.push(line.to_string());
}

#[saved]
fn sweep(world: &mut World) {
    write(world, "swept");
}

#[saved]
fn overhear(world: &mut World, frame: &u64) {
    write(world, format!("overheard {frame}"));
}

#[script(requires(Bell))]
struct Ear {
    late: Connection,
}

#[script]
impl Ear {
    fn awake(&mut self, cx: &mut Ctx) -> Result {
        let rung = cx.require::<Bell>()?.rung.clone();
        self.connect(cx, &rung, Self::hear);
        self.late = self.connect(cx, rung.deferred(), Self::hear_late);
        self.connect(cx, rung.deferred().once(), Self::hear_late);
        cx.connect(rung.owned_by(cx.entity()), overhear);
        self.subscribe(cx, Self::on_rang);
        Ok(())
    }

    fn hear(&mut self, cx: &mut Ctx, frame: &u64) {
        write(cx, format!("heard {frame}"));
    }

    fn hear_late(&mut self, cx: &mut Ctx, frame: &u64) {
        write(cx, format!("late {frame}"));
    }

    fn on_rang(&mut self, cx: &mut Ctx, Rang(frame): &Rang) {
        write(cx, format!("event {frame}"));
    }

    fn late_update(&mut self, cx: &mut Ctx) -> Result {
        if cx.time().frame_count() == 2 {
            cx.disconnect(self.late);
            let rung = cx.require::<Bell>()?.rung.clone();
            self.disconnect(cx, &rung, Self::hear);
        }
        Ok(())
    }
}

fn tower() -> AppBuilder {
    App::builder().strict().setup(|world| {
        let tower = world.spawn("tower");
        world.add(tower, Ear::default()).map(drop)
    })
}

#[test]
fn named_handlers_and_what_is_queued_for_them_go_on() {
    let app = continues_exactly(tower, 3);
    let expected = [
        ["heard 1", "overheard 1", "event 1", "late 1", "late 1", "swept", "polished"].as_slice(),
        &["heard 2", "overheard 2", "event 2", "swept", "polished", "overheard 3", "event 3"],
    ];
    assert_eq!(app.world().resource::<Diary>().lines, expected.concat());
}

#[test]
fn disconnecting_after_a_load_calls_off_what_was_queued() {
    let mut app = tower().build().unwrap();
    run(&mut app, 1);
    let mut loaded = reloaded(&mut app, tower());
    let late = loaded.world().single::<Ear>().unwrap().late;
    loaded.world().disconnect(late);
    run(&mut loaded, 1);
    let lines = &loaded.world().resource::<Diary>().lines;
    assert_eq!(lines.iter().filter(|line| *line == "late 1").count(), 1);
}

#[test]
fn the_apps_own_subscriptions_stay_and_transient_ones_end() {
    let (mut app, log) = (tower().build().unwrap(), Log::default());
    let snapshot = app.snapshot().unwrap();
    run(&mut app, 1);
    let (lasting, passing) = (log.clone(), log.clone());
    let world = app.world();
    world.connect(Source::event(), move |_: &mut World, it: &Rang| lasting.push(it.0));
    let rung = &world.single::<Bell>().unwrap().rung;
    world.connect(rung.transient(), move |_: &mut World, _: &u64| passing.push("transient"));
    run(&mut app, 1);
    assert_eq!(log.take(), ["transient", "2"]);

    let later = app.snapshot().unwrap();
    for (snapshot, expected) in [(&snapshot, "1"), (&later, "3")] {
        app.restore(snapshot).unwrap();
        run(&mut app, 1);
        assert_eq!(log.take(), [expected]);
    }
}

/// Helpers of a handler's shape, whose types do not make them one.
#[script]
struct Lookalike;

#[script]
impl Lookalike {
    fn start(&mut self, cx: &mut Ctx) {
        let words = self.echo(cx, "a").len() + self.count(cx, &[1, 2]) + Self::size(cx, &3);
        self.show(cx, &words);
    }

    fn echo(&mut self, _: &mut Ctx, text: &str) -> String {
        text.into()
    }

    fn count(&mut self, _: &mut Ctx, items: &[u8]) -> usize {
        items.len()
    }

    fn size(_: &mut World, value: &usize) -> usize {
        *value
    }

    fn show(&mut self, cx: &mut Ctx, value: &(dyn ToString + 'static)) {
        write(cx, value.to_string());
    }
}

#[test]
fn a_helper_that_looks_like_a_handler_is_left_alone() {
    let game = || {
        App::builder().setup(|world| {
            let entity = world.spawn("it");
            world.add(entity, Lookalike).map(drop)
        })
    };
    assert_eq!(continues_exactly(game, 1).world().resource::<Diary>().lines, ["6"]);
}

#[resource(survives_restore)]
struct Volume {
    sliders: [Signal<u64>; 2],
}

#[script]
struct Speaker {
    #[transient]
    crackled: Signal<u64>,
}

#[script]
impl Speaker {
    fn start(&mut self, cx: &mut Ctx) {
        let slider = cx.resource::<Volume>().sliders[1].clone();
        self.connect(cx, &slider, Self::hear);
        self.start_coroutine(cx, Self::await_slider());
    }

    fn hear(&mut self, cx: &mut Ctx, level: &u64) {
        write(cx, format!("heard {level}"));
    }

    coroutine!(
        fn await_slider(cx: &mut Ctx) {
            let level: u64 = yield cx.resource::<Volume>().sliders[1].next();
            write(cx, format!("awaited {level}"));
        }
    );
}

fn stereo() -> App {
    let mut app = App::builder().strict().keep_history(1.0).build().unwrap();
    let speaker = app.world_mut().spawn("Speaker");
    app.world_mut().add(speaker, Speaker::default()).unwrap();
    run(&mut app, 1);
    app
}

#[test]
fn a_signal_in_a_resource_that_survives_a_load_keeps_its_connections() {
    let mut loaded = reloaded(&mut stereo(), App::builder());
    for (slider, level) in loaded.world().resource::<Volume>().sliders.clone().iter().zip(1..) {
        slider.emit(loaded.world_mut(), level);
    }
    run(&mut loaded, 1);
    assert_eq!(loaded.world().resource::<Diary>().lines, ["heard 2", "awaited 2"]);
}

fn changes_on_loading(save: &[u8]) -> Vec<String> {
    let changes = App::headless().load_from_bytes(save, Default::default()).unwrap().changes;
    assert!(changes.iter().all(|it| it.kind == ignifx::capture::ChangeKind::ConnectionDropped));
    changes.into_iter().map(|it| it.message).collect()
}

#[test]
fn a_connection_whose_signal_a_load_cannot_find_is_reported() {
    let mut app = stereo();
    let renamed = crate::forging::edited(&app.save_to_bytes().unwrap(), "sliders", "faders_");
    let changes = changes_on_loading(&renamed);
    assert!(matches!(&changes[..], [it] if it.contains("Volume") && it.contains("faders_")));

    app.world().connect(&app.world().single::<Speaker>().unwrap().crackled, overhear);
    let changes = changes_on_loading(&app.save_to_bytes().unwrap());
    assert!(matches!(&changes[..], [it] if it.contains("overhear") && it.contains("transient")));
}

#[test]
fn a_connection_to_a_signal_that_only_the_history_remembers_is_not() {
    let mut app = stereo();
    let tower = app.world_mut().spawn("tower");
    app.world_mut().add(tower, Bell::default()).unwrap();
    app.world().connect(&app.world().single::<Bell>().unwrap().rung, overhear);
    run(&mut app, 1);
    app.world_mut().destroy(tower);
    run(&mut app, 2);
    assert_eq!(changes_on_loading(&app.save_to_bytes().unwrap()), [""; 0]);
}

#[script]
struct Chime {
    struck: Signal<u64>,
    #[transient]
    parked: Signal<u64>,
}

#[script]
impl Chime {}

#[test]
fn the_history_makes_no_difference_to_which_connections_are_reported() {
    for (kept, saved, is_reloaded) in
        [(0.0, 0.0, false), (1.0, 0.0, false), (1.0, 1.0, false), (1.0, 1.0, true)]
    {
        let game = || App::builder().keep_history(kept).save_history(saved);
        let mut app = game().build().unwrap();
        let tower = app.world_mut().spawn("tower");
        app.world_mut().add(tower, Chime::default()).unwrap();
        app.world().connect(&app.world().single::<Chime>().unwrap().struck, overhear);
        run(&mut app, 3);
        if is_reloaded {
            app = reloaded(&mut app, game());
        }
        if kept > 0.0 {
            app.rewind(1).unwrap();
        }
        let mut changes_after = |edit: fn(&mut Chime)| {
            edit(app.world_mut().single_mut::<Chime>().unwrap());
            run(&mut app, 1);
            changes_on_loading(&app.save_to_bytes().unwrap()).len()
        };
        let counts = [
            changes_after(|_| {}),
            changes_after(|it| it.parked = std::mem::take(&mut it.struck)),
            changes_after(|it| it.parked = Signal::new()),
        ];
        assert_eq!(counts, [0, 1, 0], "{kept} s kept, {saved} s saved, reloaded: {is_reloaded}");
    }
}

#[derive(Capture, Default)]
struct Channel {
    muted: Signal<u64>,
    #[capture(alias = "shift")]
    moved: Signal<u64>,
}

#[resource(survives_restore)]
struct Mixer {
    #[capture(alias = "stripes")]
    channel: [Channel; 2],
}

#[test]
fn aliases_find_a_signal_in_a_resource_that_survives_a_load() {
    let mut app = App::headless();
    app.world().connect(&app.world().resource::<Mixer>().channel[1].moved, overhear);
    let bytes = crate::forging::edited(&app.save_to_bytes().unwrap(), "channel", "stripes");
    let bytes = crate::forging::edited(&bytes, "moved", "shift");
    let mut loaded = App::headless();
    assert_eq!(loaded.load_from_bytes(&bytes, Default::default()).unwrap().changes, []);
    let channels = loaded.world().resource::<Mixer>().channel.iter();
    let signals = Vec::from_iter(channels.flat_map(|it| [it.muted.clone(), it.moved.clone()]));
    signals.iter().zip(1..).for_each(|(signal, level)| signal.emit(loaded.world_mut(), level));
    assert_eq!(loaded.world().resource::<Diary>().lines, ["overheard 4"]);
}
