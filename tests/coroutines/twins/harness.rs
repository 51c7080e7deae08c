//! What the bodies use, and the comparison of a pair.

use std::cell::{Cell, RefCell};
use std::fmt::Debug;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::pin::Pin;
use std::task::{Context, Poll, Waker};

use ignifx::coroutine::{Progress, Wait, WaitCtx};
use ignifx::prelude::{App, Capture, script};
pub use ignifx::prelude::{Coroutine, coroutine, wait_until};
use ignifx::snapshot::LoadPolicy;

thread_local! {
    static LOG: RefCell<Vec<String>> = const { RefCell::new(Vec::new()) };
    /// The coin flips still to come, lowest bit first. They run out as `false`, which ends loops.
    static FLIPS: Cell<u32> = const { Cell::new(0) };
}

#[script]
pub struct Door {
    #[init(Some(3))]
    pub target: Option<i32>,
    #[init(vec![1, 2, 3])]
    pub waypoints: Vec<i32>,
    pub steps: i32,
}

#[script]
impl Door {}

pub fn log(value: impl Debug) {
    LOG.with_borrow_mut(|log| log.push(format!("{value:?}")));
}

pub fn noted(value: u32) -> u32 {
    log(value);
    value
}

pub fn flip() -> bool {
    FLIPS.replace(FLIPS.get() >> 1) & 1 == 1
}

pub fn rarely_none() -> Option<u32> {
    (!(flip() && flip())).then_some(1)
}

pub fn rarely_panic() {
    if flip() && flip() {
        // Unlike `panic!`, this prints nothing.
        resume_unwind(Box::new("on purpose"));
    }
}

/// Logs its drop.
#[derive(Capture, Debug, PartialEq)]
pub struct Guard(pub u32);

impl Guard {
    pub fn touch(&self) {
        log(("touch", self.0));
    }

    pub fn id(&self) -> u32 {
        self.0
    }

    pub fn into_id(self) -> u32 {
        self.0
    }

    pub fn finish(self) {
        log(("finish", self.0));
    }
}

impl Drop for Guard {
    fn drop(&mut self) {
        log(("drop", self.0));
    }
}

pub fn perhaps(id: u32) -> Option<Guard> {
    flip().then(|| Guard(id))
}

pub fn eat<T>(_value: T) {
    log("eat");
}

pub fn second(_first: Guard, second: Guard) -> Guard {
    second
}

/// Gives its value back a frame later, to a coroutine or a future.
#[derive(Capture)]
pub struct Echo<T>(Option<T>, bool);

pub fn echo<T>(value: T) -> Echo<T> {
    Echo(Some(value), false)
}

impl<T: 'static> Wait for Echo<T> {
    type Output = T;

    fn poll(&mut self, _: &mut WaitCtx) -> Progress<T> {
        Progress::Ready(self.0.take().expect("a wait is not polled after it is ready"))
    }
}

impl<T: Unpin> Future for Echo<T> {
    type Output = T;

    fn poll(mut self: Pin<&mut Self>, _: &mut Context) -> Poll<T> {
        let has_waited = std::mem::replace(&mut self.1, true);
        self.0.take_if(|_| has_waited).map_or(Poll::Pending, Poll::Ready)
    }
}

type Native<R> = for<'a> fn(&'a mut Door) -> Pin<Box<dyn Future<Output = R> + 'a>>;

/// What `wait_until` is to an `async fn`.
pub async fn echo_until(mut condition: impl FnMut() -> bool) {
    echo(()).await;
    while !condition() {
        echo(()).await;
    }
}

/// Runs both for 0, 1, 2… frames until they finish, under several sequences of flips. A generated
/// body must also do the same when it is restored and loaded at every yield.
pub fn compare<R: Debug + 'static>(
    lowered: fn() -> Coroutine<Door, R>,
    native: Native<R>,
    is_generated: bool,
) {
    let mut app = App::builder().on_error(|_| log("failed")).build().unwrap();
    for flips in [0, 0xFFF, 0x5555, 0xAAAA, 0xB6DB, 0x9C_E73D, 0x6E_1D7B, 0x3A_5FC9] {
        for frames in 0.. {
            FLIPS.set(flips);
            let is_finished = run_native(native, frames);
            let expected = LOG.take();
            FLIPS.set(flips);
            run_lowered(&mut app, lowered(), frames, |_| {});
            assert_eq!(LOG.take(), expected, "flips {flips:#x}, cancelled after {frames} frames");
            if is_generated && flips % 2 == 1 && (is_finished || frames == 2) {
                FLIPS.set(flips);
                run_lowered(&mut app, lowered(), frames, reincarnate);
                assert_eq!(LOG.take(), expected, "flips {flips:#x}, captured for {frames} frames");
            }
            if is_finished {
                break;
            }
        }
    }
}

fn run_native<R: Debug>(native: Native<R>, frames: u32) -> bool {
    let mut door = Door::default();
    let mut future = native(&mut door);
    let mut is_finished = false;
    for _ in 0..=frames {
        let poll = || future.as_mut().poll(&mut Context::from_waker(Waker::noop()));
        match catch_unwind(AssertUnwindSafe(poll)) {
            Ok(Poll::Pending) => {}
            Ok(Poll::Ready(value)) => (_, is_finished) = (log(value), true),
            Err(_) => (_, is_finished) = (log("failed"), true),
        }
        log("frame");
    }
    drop(future);
    log((is_finished, door.steps));
    is_finished
}

/// Replaces the game with a copy of itself, unless the body holds a closure.
/// What is dropped on the way is not logged.
fn reincarnate(app: &mut App) {
    let so_far = LOG.take();
    let snapshot = match app.snapshot() {
        Err(error) if error.message().contains("which is a closure") => return LOG.set(so_far),
        other => other.unwrap(),
    };
    if app.time().frame_count().is_multiple_of(2) {
        app.restore(&snapshot).unwrap();
    } else {
        let bytes = app.save_to_bytes().unwrap();
        assert_eq!(app.load_from_bytes(&bytes, LoadPolicy::default()).unwrap().changes, []);
    }
    drop(snapshot);
    LOG.set(so_far);
}

coroutine!(
    fn logged<R: Debug + 'static>(_door: &mut Door, body: Coroutine<Door, R>) {
        log(yield body);
    }
);

ignifx::register_coroutine!(logged(coroutine!(|_door: &mut Door, _cx| Some(0_u32)).boxed()));

fn run_lowered<R: Debug + 'static>(
    app: &mut App,
    body: Coroutine<Door, R>,
    frames: u32,
    between_frames: fn(&mut App),
) {
    let entity = app.world_mut().spawn("Door");
    let door = app.world_mut().add(entity, Door::default()).unwrap();
    let handle = app.coroutines().start_on(door, logged(body)).unwrap();
    log("frame");
    for _ in 0..frames {
        between_frames(app);
        app.step(0.01).unwrap();
        log("frame");
    }
    let is_finished = handle.is_done(app.world());
    handle.stop(app.world_mut());
    log((is_finished, app.world().get::<Door>(entity).unwrap().steps));
    app.world_mut().destroy(entity);
}
