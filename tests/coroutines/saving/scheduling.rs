//! Order, handles and pauses go on as if the game had never stopped.

use ignifx::prelude::*;
use ignifx_tests::{Log, run};

use super::exactly::reloaded;
use super::{Bard, notes, with_bard};
use crate::stage::NOTHING;

#[coroutines]
impl Bard {
    coroutine!(
        fn follow(&mut self, cx: &mut Ctx, leader: CoroutineHandle) {
            yield leader;
            self.note(cx, "follower");
        }
    );

    coroutine!(
        #[transient]
        fn hum(&mut self) {
            let _tune = std::rc::Rc::new(());
            loop {
                yield;
            }
        }
    );
}

#[test]
fn one_that_waits_for_a_handle_still_follows_the_rest() {
    let notes = notes(5, |world, bard| {
        let leader = world.coroutines().start_on(bard, Bard::after("leader", 3))?;
        world.coroutines().start_on(bard, Bard::follow(leader))?;
        world.coroutines().start_on(bard, Bard::after("last", 3)).map(drop)
    });
    assert_eq!(notes, ["leader@3", "last@3", "follower@3"]);
}

#[test]
fn handles_stay_good_and_new_ones_are_the_same_while_slots_are_reused() {
    coroutine!(
        fn churn(bard: &mut Bard, cx: &mut Ctx) {
            let mut started = Vec::new();
            for frames in [3, 1, 9, 1, 2, 9, 1] {
                started.push(bard.start_coroutine(cx, Bard::after("short", frames)));
                yield;
            }
            started[2].stop(cx);
            let running = started.iter().map(|handle| u8::from(handle.is_running(cx)).to_string());
            bard.note(cx, running.collect::<String>());
        }
    );
    let notes = super::notes_of!(10, churn());
    assert!(notes.contains(&"0000011@7".to_owned()), "{notes:?}");
}

#[test]
fn clocks_stand_still_across_every_kind_of_pause() {
    coroutine!(
        fn nap(bard: &mut Bard, cx: &mut Ctx, name: &'static str) {
            yield wait_fixed_update();
            yield wait_seconds_realtime(0.07);
            bard.note(cx, name);
        }
    );
    coroutine!(
        fn meddle(world: &mut World, bard: ComponentRef<Bard>) -> Result {
            yield;
            for round in 0..8 {
                let is_on = round % 2 == 0;
                match round / 2 {
                    0 => world.set_enabled(bard, !is_on)?,
                    1 => world.coroutines().set_paused(bard, is_on),
                    2 if is_on => world.time_mut().pause(),
                    _ => world.time_mut().resume(),
                }
                yield;
                yield;
            }
            Ok(())
        }
    );
    let notes = notes(20, |world, bard| {
        world.coroutines().start(meddle(bard).even_when_paused());
        world.coroutines().start_on(bard, nap("plain"))?;
        world.coroutines().start_on(bard, nap("tough").even_when_disabled().even_when_paused())?;
        Ok(())
    });
    assert!(matches!(&notes[..], [first, _] if first.starts_with("tough")), "{notes:?}");
}

#[test]
fn a_transient_one_ends_with_a_restore_and_leaves_no_trace_in_the_hash() {
    let game = |hums: usize| {
        let mut app = with_bard(|_, _| Ok(())).build().unwrap();
        run(&mut app, 1);
        let world = app.world_mut();
        let bard = world.find::<Bard>(world.find_by_name("Bard")).unwrap();
        let hums = (0..hums).map(|_| world.coroutines().start_on(bard, Bard::hum()).unwrap());
        let hum = hums.last().unwrap();
        world.coroutines().start(
            coroutine!(
                #[transient]
                || drop(yield promise::<()>().0)
            )
            .even_when_paused(),
        );
        world.coroutines().start_on(bard, Bard::follow(hum)).unwrap();
        (app, hum)
    };
    let ((mut app, hum), (mut other, _)) = (game(1), game(3));
    let snapshot = app.snapshot().unwrap();
    assert_eq!(app.state_hash().unwrap(), other.state_hash().unwrap());
    assert!(hum.is_running(app.world()));

    let mut loaded = reloaded(&mut app, App::builder());
    app.restore(&snapshot).unwrap();
    for app in [&mut app, &mut loaded] {
        assert!(hum.is_done(app.world()));
        assert_eq!(app.world().running_coroutines().count(), 1);
        run(app, 1);
        assert_eq!(app.world().single::<Bard>().unwrap().notes, ["follower@2"]);
    }
}

#[test]
fn a_restore_drops_the_running_ones_without_cancelling_their_waits() {
    use ignifx::coroutine::{Progress, Wait, WaitCtx};

    struct Vandal(crate::stage::Farewell);

    impl Wait for Vandal {
        type Output = ();

        fn poll(&mut self, _: &mut WaitCtx) -> Progress<()> {
            Progress::Asleep
        }

        fn cancel(&mut self, _: &mut World) {
            self.0.0.push("cancelled");
        }
    }

    let log = Log::default();
    let mut app = App::headless();
    let snapshot = app.snapshot().unwrap();
    let mut vandal = Some(Vandal(crate::stage::Farewell(log.clone(), "vandal")));
    app.coroutines().start(coroutine!(move || yield vandal.take().unwrap()));
    assert_eq!(log.take(), NOTHING);
    app.restore(&snapshot).unwrap();
    assert_eq!(log.take(), ["vandal dropped"]);
}

#[test]
fn those_of_a_script_that_awaits_the_destroy_flush_stay_ended() {
    let mut app = with_bard(|world, bard| {
        world.coroutines().start_on(bard, Bard::after("never", 3)).map(drop)
    })
    .build()
    .unwrap();
    run(&mut app, 1);
    let entity = app.world().find_by_name("Bard");
    app.world_mut().destroy(entity);
    let mut loaded = reloaded(&mut app, App::builder());
    assert_eq!(loaded.world().running_coroutines().count(), 0);
    run(&mut app, 4);
    run(&mut loaded, 4);
    assert_eq!(app.state_hash().unwrap(), loaded.state_hash().unwrap());
}
