//! Many coroutines that wait for the ends of a few.

use ignifx::prelude::*;
use ignifx_tests::{DT, Step, play_with_restores, steps};
use proptest::prelude::*;

coroutine!(
    fn linger() {
        yield wait_seconds(1000.0);
    }
);

coroutine!(
    fn follow(first: CoroutineHandle, second: CoroutineHandle) {
        yield first_of((first, second));
    }
);

/// Those that are awaited, and each follower with the two that it follows.
type Model = ([CoroutineHandle; 3], Vec<(CoroutineHandle, [usize; 2])>);

fn apply(app: &mut App, (awaited, followers): &mut Model, (what, a, b): Step) {
    let pair = [a % 3, b % 3];
    match what {
        0..6 if !followers.is_empty() => {
            followers.remove(a % followers.len()).0.stop(app.world_mut());
        }
        6 => {
            let new = app.coroutines().start(linger());
            std::mem::replace(&mut awaited[pair[0]], new).stop(app.world_mut());
            app.step(DT).unwrap();
            followers.retain(|(_, followed)| !followed.contains(&pair[0]));
        }
        _ => {
            let follower = follow(awaited[pair[0]], awaited[pair[1]]);
            followers.push((app.coroutines().start(follower), pair));
        }
    }
    assert_eq!(app.world().running_coroutines().count(), 3 + followers.len());
}

proptest! {
    #![proptest_config(ignifx_tests::seeded(8))]

    #[test]
    fn the_end_of_a_coroutine_wakes_all_that_still_wait_for_it(steps in steps(200)) {
        let mut app = App::headless();
        let awaited = [(); 3].map(|()| app.coroutines().start(linger()));
        play_with_restores(app, (awaited, Vec::new()), steps, apply);
    }
}
