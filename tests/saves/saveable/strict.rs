//! Under `require_saveable`, what only shows at run time is reported in the frame that makes it.

use ignifx::prelude::*;

struct Opaque;

#[saved]
fn receive(_: &mut World, _: &Opaque) {}

fn nameless(_: &mut World) {}

fn reported(act: impl FnOnce(&mut World, Signal<Opaque>)) -> String {
    let mut app = App::builder().strict().require_saveable().build().unwrap();
    act(app.world_mut(), Signal::default());
    app.step(0.02).err().map(|error| error.to_string()).unwrap_or_default()
}

#[test]
fn a_function_with_no_saved_name_is_reported_though_it_has_run_by_then() {
    let report = reported(|world, _| world.defer(nameless));
    assert!(report.contains("`defer`") && report.contains("strict.rs"), "{report}");
    let report = reported(|world, signal| _ = world.connect(&signal, |_, _| {}));
    assert!(report.contains("`connect`") && report.contains("strict.rs"), "{report}");
}

#[test]
fn a_deferred_connection_for_values_that_are_not_capture_is_reported_before_any_is_queued() {
    assert_eq!(reported(|world, signal| _ = world.connect(&signal, receive)), "");
    let report = reported(|world, signal| _ = world.connect(signal.deferred(), receive));
    assert!(report.contains("can be queued for `receive`"), "{report}");
}
