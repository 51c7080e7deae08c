//! A subsystem from another crate, whose state lives outside the world.

use std::cell::RefCell;
use std::rc::Rc;

use ignifx::capture::ChangeKind;
use ignifx::prelude::*;
use ignifx::replay::Checks;
use ignifx::snapshot::LoadPolicy;
use ignifx::{CaptureReport, Requester, RestoreCause, Subsystem};
use ignifx_tests::{DT, code, run};

/// Stands for hardware, which no snapshot can copy.
#[derive(Default)]
struct Device {
    position: u32,
    restores: Vec<(RestoreCause, Requester)>,
    fault: Option<Fault>,
}

#[derive(Clone, Copy, PartialEq)]
enum Fault {
    LeavesOut,
    PanicsInCapture,
    PanicsInRestore,
}

#[derive(Clone, Default)]
struct Turntable(Rc<RefCell<Device>>);

fn turn(world: &mut World, _: f32) -> Result {
    world.subsystem::<Turntable>()?.0.borrow_mut().position += 1;
    Ok(())
}

impl Subsystem for Turntable {
    const NAME: &str = "tests/turntable";
    type State = u32;

    fn install(app: AppBuilder) -> AppBuilder {
        app.system(Phase::PostUpdate, turn)
    }

    fn capture(world: &mut World, report: &mut CaptureReport) -> Result<u32> {
        let device = world.subsystem::<Self>()?.0.borrow();
        assert!(device.fault != Some(Fault::PanicsInCapture), "the needle broke");
        if device.fault == Some(Fault::LeavesOut) {
            report.left_out(Error::new(Code::new(9001), "a live stream cannot be saved"));
        }
        Ok(device.position)
    }

    fn restore(position: u32, world: &mut World, cause: RestoreCause) -> Result {
        let mut device = world.subsystem::<Self>()?.0.borrow_mut();
        assert!(device.fault != Some(Fault::PanicsInRestore), "the needle broke");
        device.position = position;
        device.restores.push((cause, world.restore_requester()));
        Ok(())
    }
}

fn game() -> (App, Rc<RefCell<Device>>) {
    let turntable = Turntable::default();
    let builder = App::builder().strict().keep_history(1.0).subsystem(turntable.clone());
    (builder.build().unwrap(), turntable.0)
}

#[test]
fn it_saves_and_loads_into_another_app_with_its_history() -> Result {
    let (mut app, _) = game();
    run(&mut app, 5);
    let (mut other, device) = game();
    let report = other.load_from_bytes(&app.save_to_bytes()?, LoadPolicy::default())?;
    assert_eq!((device.borrow().position, report.changes), (5, vec![]));
    assert_eq!(other.state_hash()?, app.state_hash()?);

    other.rewind(2)?;
    assert_eq!(device.borrow().position, 3);
    let causes = [(RestoreCause::Load, Requester::Host), (RestoreCause::Rewind, Requester::Host)];
    assert_eq!(device.borrow().restores, causes);
    Ok(())
}

#[test]
fn it_hears_who_went_back() -> Result {
    let (mut app, device) = game();
    run(&mut app, 3);
    let snapshot = app.snapshot()?;
    run(&mut app, 4);
    app.restore(&snapshot)?;
    assert_eq!(device.borrow().position, 3);

    run(&mut app, 4);
    app.world_mut().restore(&snapshot);
    app.step(DT)?;
    let restores = device.borrow().restores.clone();
    assert_eq!(restores, [Requester::Host, Requester::Game].map(|by| (RestoreCause::Rewind, by)));
    assert!(device.borrow().position <= 4);
    Ok(())
}

#[test]
fn a_replay_checks_it() -> Result {
    let (mut app, _) = game();
    app.start_recording(Checks::Fields)?;
    run(&mut app, 4);
    let recording = app.stop_recording().unwrap();
    let replay = |start| {
        let turntable = Turntable::default();
        turntable.0.borrow_mut().position = start;
        let builder = App::builder().keep_history(1.0).subsystem(turntable);
        builder.replay(recording.clone()).build()?.finish_replay()
    };
    replay(0)?;
    let error = replay(7).unwrap_err();
    assert_eq!(error.code(), Code::REPLAY_DIVERGED);
    assert!(error.message().contains("tests/turntable"), "{error}");
    Ok(())
}

#[test]
fn an_older_save_gives_it_its_default_and_a_build_without_it_says_so() -> Result {
    let (mut app, device) = game();
    run(&mut app, 5);
    let with_it = app.save_to_bytes()?;
    let mut plain = App::headless();
    app.load_from_bytes(&plain.save_to_bytes()?, LoadPolicy::default())?;
    assert_eq!(device.borrow().position, 0);

    let changes = plain.load_from_bytes(&with_it, LoadPolicy::default())?.changes;
    assert_eq!(Vec::from_iter(changes.iter().map(|it| it.kind)), [ChangeKind::TypeDropped]);
    assert!(changes[0].message.contains("tests/turntable"), "{changes:?}");
    Ok(())
}

#[test]
fn what_it_cannot_capture_refuses_the_save() {
    let (mut app, device) = game();
    device.borrow_mut().fault = Some(Fault::LeavesOut);
    assert_eq!(app.save_to_bytes().unwrap_err().message(), "a live stream cannot be saved");
    device.borrow_mut().fault = Some(Fault::PanicsInCapture);
    assert_eq!(code(app.snapshot()), 2001);
    device.borrow_mut().fault = None;
    assert!(app.snapshot().is_ok());
}

#[test]
fn a_failed_restore_is_reported_and_the_rest_comes_back() -> Result {
    let (mut app, device) = game();
    let (hero, snapshot) = (app.world_mut().spawn("Hero"), app.snapshot()?);
    app.world_mut().destroy(hero);
    app.step(DT)?;
    device.borrow_mut().fault = Some(Fault::PanicsInRestore);
    let error = app.restore(&snapshot).and_then(|()| app.step(DT)).unwrap_err();
    assert!(error.message().contains("tests/turntable"), "{error}");
    assert!(app.world().is_alive(hero));
    Ok(())
}

#[test]
fn adding_it_again_replaces_the_value_and_installs_nothing() -> Result {
    let (first, second) = (Turntable::default(), Turntable::default());
    let mut app = App::builder().subsystem(first.clone()).subsystem(second.clone()).build()?;
    run(&mut app, 2);
    assert_eq!((first.0.borrow().position, second.0.borrow().position), (0, 2));
    Ok(())
}

#[test]
fn one_that_was_not_added_is_an_error() {
    let error = App::headless().world().subsystem::<Turntable>().err().unwrap();
    assert_eq!(error.code(), Code::MISSING_SUBSYSTEM);
    assert!(error.message().contains("Turntable"), "{error}");
}

#[test]
fn a_name_that_is_taken_fails_the_build() {
    struct Named<const N: usize>;

    impl<const N: usize> Subsystem for Named<N> {
        const NAME: &str = ["input", "scenes", "replayed", "madeAssets"][N];
        type State = ();

        fn restore((): (), _: &mut World, _: RestoreCause) -> Result {
            Ok(())
        }
    }

    let codes = [
        code(App::builder().subsystem(Named::<0>).build()),
        code(App::builder().subsystem(Named::<1>).build()),
        code(App::builder().subsystem(Named::<2>).build()),
        code(App::builder().subsystem(Named::<3>).build()),
    ];
    assert_eq!(codes, [2008; 4]);
}
