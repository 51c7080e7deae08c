//! Closures that capture nothing are saved, wherever the engine keeps one.

use ignifx::prelude::*;

use crate::exactly::step;
use crate::{continues_exactly, continues_in_a_new_process};

#[resource]
struct Notes {
    all: Vec<String>,
    level: f32,
}

fn note(world: &mut World, text: impl Into<String>) {
    world.resource_mut::<Notes>().all.push(text.into());
}

#[derive(Capture)]
struct Blow {
    force: i32,
}

#[derive(Capture)]
struct Gong(u8);

#[component]
struct Shell {
    struck: Signal<Blow>,
    cracked: Signal<(u8, String)>,
}

#[script(requires(Shell))]
#[derive(Debug)]
struct Snail {
    hp: i32,
    glow: f32,
}

#[script]
impl Snail {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        const BONUS: i32 = 100;
        assert!(!format!("{self:?}").is_empty());
        let shell = cx.get::<Shell>().unwrap();
        self.connect(cx, &shell.struck, |this, _, blow| this.hp -= blow.force);
        self.connect(cx, shell.struck.deferred(), |this, cx, blow| {
            let shell = cx.require::<Shell>()?.cracked.clone();
            shell.emit(cx, (2, format!("at {}", this.hp + blow.force + BONUS)));
            cx.defer(|world| note(world, "later"));
            Ok::<_, Error>(())
        });
        #[cfg(any())]
        self.connect(cx, &shell.absent, |this, _, value| this.hp = value);
        self.subscribe(cx, |this, _, Gong(strokes): &Gong| this.hp += i32::from(*strokes));
        self.glow_up(cx);
        self.start_coroutine(cx, Self::crawl());
        self.start_coroutine(
            cx,
            coroutine!(|this, cx| {
                yield wait_seconds(0.1);
                this.hp += 1000;
                cx.defer(|world| note(world, "once"));
            }),
        );
        Ok(())
    }

    fn update(&mut self, cx: &mut Ctx) -> Result {
        if cx.time().frame_count() == 5 {
            let struck = cx.require::<Shell>()?.struck.clone();
            struck.emit(cx, Blow { force: 7 });
            cx.emit(Gong(3));
        }
        Ok(())
    }

    fn glow_up(&self, cx: &mut Ctx) {
        let glow = tween!(Self.glow => 1.0, 0.15).ease_with(|t| t * t);
        cx.tween(glow.on_complete(|world| note(world, "glowing"))).unwrap();
        cx.tween(Tween::setter(0.0, 8.0, 0.15, |world, it| {
            world.resource_mut::<Notes>().level = it
        }))
        .unwrap();
    }

    coroutine!(
        fn crawl(&mut self, cx: &mut Ctx) -> Result {
            yield;
            let cracked = cx.require::<Shell>()?.cracked.clone();
            self.connect(cx, &cracked, |_, cx, (count, place)| {
                note(cx, format!("{count} cracks {place}"));
                cx.defer(|world| note(world, "mended"));
            });
            yield tween!(Transform.local_position.x => 1.0, 0.2).on_complete(|w| note(w, "there"));
            Ok(())
        }
    );
}

#[saved]
fn set_up(world: &mut World) -> Result {
    let entity = world.spawn("Snail");
    world.add(entity, Snail::default())?;
    let shell = world.get::<Shell>(entity).unwrap();
    world.connect(&shell.struck, |world, blow| note(world, format!("heard {}", blow.force)));
    Ok(())
}

fn game() -> AppBuilder {
    App::builder().strict().expect_saves().setup(set_up)
}

#[test]
fn they_go_on_in_a_process_that_has_never_made_them() {
    let loaded = || match crate::child::folder() {
        Some(_) => App::builder(),
        None => game(),
    };
    continues_in_a_new_process(loaded, &[1, 3, 5, 6, 7], 20);
}

#[test]
fn they_go_on_exactly_from_every_frame() {
    let app = continues_exactly(game, 16);
    let (snail, notes) = (app.world().single::<Snail>().unwrap(), app.world().resource::<Notes>());
    assert_eq!((snail.hp, snail.glow, notes.level), (996, 1.0, 8.0));
    let mut all = notes.all.clone();
    all.sort();
    assert_eq!(all, ["2 cracks at 103", "glowing", "heard 7", "later", "mended", "once", "there"]);
}

#[test]
fn they_rewind() {
    let mut app = game().keep_history(1.0).build().unwrap();
    (0..16).for_each(|_| step(&mut app));
    let hash = app.state_hash().unwrap();
    app.rewind(13).unwrap();
    assert_eq!(app.world().single::<Snail>().unwrap().hp, 0);
    (0..13).for_each(|_| step(&mut app));
    assert_eq!(app.state_hash().unwrap(), hash);
}

#[state]
struct Garden {
    gongs: u8,
}

#[state]
impl Garden {
    fn on_init(&mut self, cx: &mut Ctx) {
        self.subscribe(cx, |this, cx, gong: &Gong| {
            this.gongs += gong.0;
            cx.resource_mut::<Notes>().level = this.gongs.into();
        });
    }
}

#[test]
fn those_of_a_state_do_too() {
    let mut app = App::headless();
    app.world_mut().push_state(Garden::default());
    step(&mut app);
    let mut app = crate::reloaded(&mut app, App::builder());
    app.world_mut().emit(Gong(4));
    assert_eq!(app.world().resource::<Notes>().level, 4.0);
}

/// Has methods with the engine's names, and other signatures.
struct Socket;

impl Socket {
    fn connect(&self, port: u16, answer: impl FnOnce(u16, &str) -> &str) -> usize {
        answer(port, "abc").len()
    }

    fn defer(&self, work: fn(usize) -> usize) -> usize {
        work(20)
    }
}

#[script]
struct Caller {
    total: usize,
}

#[script]
impl Caller {
    fn start(&mut self) {
        self.total = Socket.connect(1, |port, text| &text[port.into()..]) + Socket.defer(|n| n * 2);
    }
}

#[test]
fn a_method_that_only_has_the_same_name_gets_its_closure_as_ever() {
    let mut app = App::headless();
    let entity = app.world_mut().spawn("it");
    app.world_mut().add(entity, Caller::default()).unwrap();
    step(&mut app);
    assert_eq!(app.world().single::<Caller>().unwrap().total, 42);
}
