//! Runaway game code, enormous hierarchies and a world swapped away.

use std::cell::RefCell;
use std::rc::Rc;

use ignifx::Source;
use ignifx::prelude::*;
use ignifx_tests::{DT, Log, Probe, code, run};

#[test]
fn a_chain_of_100_000_moves_deactivates_and_is_destroyed() {
    for top_down in [true, false] {
        let mut app = App::headless();
        let world = app.world_mut();
        let log = Log::default();
        let chain: Vec<Entity> = (0..100_000).map(|_| log.spawn(world, "link").0).collect();
        let mut pairs: Vec<_> = chain.windows(2).collect();
        if !top_down {
            pairs.reverse();
        }
        pairs.iter().for_each(|pair| world.set_parent(pair[1], Some(pair[0])).unwrap());
        let (root, leaf) = (chain[0], chain[99_999]);
        assert_eq!(code(world.set_parent(root, Some(leaf))), 306);
        app.step(0.0).unwrap();

        let world = app.world_mut();
        world.transform_mut(root).unwrap().local_position.x = 5.0;
        assert!(chain.iter().rev().all(|&link| world.world_position(link).unwrap().x == 5.0));
        log.take();
        world.set_active(root, false).unwrap();
        assert_eq!(log.take().len(), 100_000);
        if top_down {
            world.destroy(root);
        } else {
            chain.iter().rev().for_each(|&link| world.destroy(link));
        }
        app.step(0.0).unwrap();
        assert_eq!(app.world().entity_count(), 0);
    }
}

/// Runs two frames of what `setup` makes, and checks that the depth limit was reported.
fn stopped_by_the_depth_limit(setup: impl FnOnce(&mut World)) -> Vec<String> {
    let log = Log::default();
    let mut app = log.failures().build().unwrap();
    setup(app.world_mut());
    run(&mut app, 2);
    let failures = log.take();
    assert!(failures.first().is_some_and(|it| it.starts_with("IGX-2003")), "{failures:?}");
    failures
}

#[test]
fn handlers_that_emit_without_end_are_stopped_with_one_report() {
    let failures = stopped_by_the_depth_limit(|world| {
        world.connect(Source::event(), |world, (): &()| (0..2).for_each(|_| world.emit(())));
        world.emit(());
    });
    assert_eq!(failures.len(), 1);
}

#[test]
fn a_script_that_mails_itself_without_end_is_stopped() {
    let failures = stopped_by_the_depth_limit(|world| {
        let (_, probe) = Log::default().spawn(world, "Echo");
        let echo = |_: &mut Probe, cx: &mut Ctx, (): &()| (0..2).for_each(|_| cx.emit(()));
        probe.ask(world, |this, cx| this.subscribe(cx, echo)).unwrap();
        world.emit(());
    });
    assert_eq!(failures.len(), 1);
}

#[test]
fn a_script_that_switches_itself_without_end_is_stopped() {
    stopped_by_the_depth_limit(|world| {
        let flicker = Log::default().probe("Flicker").on("on_enable", |cx| cx.disable_self());
        let flicker = flicker.on("on_disable", |cx| {
            let me = cx.id();
            _ = cx.set_enabled(me, true);
        });
        flicker.spawn(world);
    });
}

fn breeder(callback: &'static str, then: fn(&mut World, Entity)) -> Probe {
    Log::default().probe("Breeder").on(callback, move |cx| {
        let child = cx.spawn("Child");
        _ = cx.add(child, breeder(callback, then));
        then(cx, child);
    })
}

#[test]
fn scripts_that_spawn_their_like_in_awake_are_stopped() {
    stopped_by_the_depth_limit(|world| _ = breeder("awake", |_, _| ()).spawn(world));
}

#[test]
fn teardown_that_spawns_and_destroys_without_end_does_not_hang() {
    let mut app = App::headless();
    let (first, _) =
        breeder("on_destroy", |world, child| world.destroy(child)).spawn(app.world_mut());
    app.world_mut().destroy(first);
    run(&mut app, 2);
    assert_eq!(app.world().entity_count(), 1);
}

#[test]
fn swapping_the_world_in_any_callback_fails_the_step_and_harms_neither_world() {
    #[rustfmt::skip]
    let callbacks = [
        "awake", "on_enable", "fixed_update", "start", "update", "late_update", "on_disable",
        "on_destroy", "on_detach",
    ];
    for (callback, drop_the_old) in callbacks.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let (mut app, log) = (App::headless(), Log::default());
        let spare = Rc::new(RefCell::new(Some(App::headless())));
        let (resident, _) = log.spawn(spare.borrow_mut().as_mut().unwrap().world_mut(), "resident");
        let other = spare.clone();
        let thief = Log::default().probe("thief").on("late_update", |cx| cx.destroy_entity());
        let thief = thief.once(callback, move |cx| {
            std::mem::swap(cx.world_mut(), other.borrow_mut().as_mut().unwrap().world_mut());
            if drop_the_old {
                other.take();
            }
        });
        Log::default().spawn(app.world_mut(), "before");
        thief.spawn(app.world_mut());
        Log::default().spawn(app.world_mut(), "after");

        assert_eq!(code(app.step(DT)), 2006, "{callback}");
        assert_eq!(log.take(), ["resident.on_attach"], "{callback}");
        run(&mut app, 1);
        assert!(app.world().is_alive(resident) && log.take().contains(&"resident.update".into()));
        if let Some(mut spare) = spare.take() {
            assert_eq!(code(spare.step(DT)), 2006);
        }
    }
}

#[test]
fn one_runaway_script_costs_the_rest_of_the_pass_nothing() {
    let (mut app, log) = (App::headless(), Log::default());
    let (world, heard) = (app.world_mut(), log.clone());
    world.connect(Source::event(), |world, (): &()| world.emit(()));
    world.connect(Source::event(), move |_, score: &u8| heard.push(score));
    Log::default().probe("Culprit").on("update", |cx| cx.emit(())).spawn(world);
    Log::default().probe("Innocent").on("update", |cx| cx.emit(7_u8)).spawn(world);
    run(&mut app, 4);
    assert_eq!(log.take(), ["7"; 4]);
}

fn hydra(log: &Log) -> Probe {
    let inner = log.clone();
    log.probe("head").on("on_destroy", move |cx| (0..2).for_each(|_| _ = hydra(&inner).spawn(cx)))
}

#[test]
fn scripts_that_split_when_destroyed_do_not_keep_the_app_from_ending() {
    let (mut app, log) = (App::headless(), Log::default());
    hydra(&log).spawn(app.world_mut());
    drop(app);
    assert_eq!(log.take(), ["head.on_attach", "head.on_destroy", "head.on_detach"]);
}
