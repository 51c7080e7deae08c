//! Running a game as a process of its own.

use std::process::ExitCode;
use std::time::{Duration, Instant};

use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::layer::SubscriberExt;

use super::{App, AppBuilder, FrameLoop, catch_interrupts};
use crate::Result;
use crate::kernel::world::install_panic_hook;

/// How a loop chooses its deltas.
#[derive(Clone, Copy, Debug)]
pub(crate) enum Pace {
    /// One frame per fixed step of real time, each given the time that has passed.
    RealTime,
    /// This delta every frame, as fast as the machine goes.
    Fixed(f32),
}

/// Sends the log to stderr, unless the game has a subscriber of its own, and takes over the
/// printing of panics in game code. `RUST_LOG` filters the log, as in `warn,mygame=debug`.
pub(crate) fn prepare_process() {
    let filter = std::env::var("RUST_LOG").ok().and_then(|text| text.parse().ok());
    // winit remarks on every start, about things that no player can act on.
    let usual =
        Targets::new().with_default(LevelFilter::INFO).with_target("winit", LevelFilter::ERROR);
    let filter = filter.unwrap_or(usual);
    let log = tracing_subscriber::fmt::layer().without_time().with_writer(std::io::stderr);
    let subscriber = tracing_subscriber::registry().with(log).with(filter);
    // It fails when there is a subscriber already, which then stays.
    let _ = tracing::subscriber::set_global_default(subscriber);
    install_panic_hook();
}

impl App {
    /// Steps until the game quits, `frames` have run, or a replay is over.
    pub(crate) fn run_loop(&mut self, pace: Pace, frames: Option<u64>) -> Result {
        let recorded = self.replay_state.frames_left(&self.world);
        // A replay has its own deltas, and with nobody watching it need not wait between them.
        let pace = if recorded.is_some() { Pace::Fixed(0.0) } else { pace };
        let frames = frames.into_iter().chain(recorded).min();
        let runner = self.runner.take().unwrap_or_else(|| Box::new(run_by_timer));
        runner(&mut FrameLoop { app: self, pace, frames_left: frames.unwrap_or(u64::MAX) })
    }

    /// Runs the game in real time until it quits, as [`AppBuilder::run`] does. Whether it has a
    /// window, and a fresh [seed](AppBuilder::seed), was settled when it was built.
    pub fn run(mut self) -> ExitCode {
        prepare_process();
        catch_interrupts();
        exit_code(self.run_loop(Pace::RealTime, None).and_then(|()| self.conclude()))
    }

    /// Tears the app down, and says how many failures of game code its whole run had.
    pub(crate) fn conclude(mut self) -> Result<u64> {
        self.tear_down()?;
        Ok(self.world.failures.count)
    }
}

impl AppBuilder {
    /// Runs the game in real time until it calls [`World::quit`](crate::World::quit), with the log
    /// on stderr, and with the `window` feature in a window. Ctrl-C and SIGTERM quit it too. The
    /// exit code is 1 if the app could not be built or game code failed.
    pub fn run(self) -> ExitCode {
        prepare_process();
        catch_interrupts();
        let builder = self.presented();
        let builder = builder.due_demo().map(|demo| demo.into_iter().fold(builder, Self::replay));
        builder.and_then(Self::build).map_or_else(|error| exit_code(Err(error)), App::run)
    }
}

fn run_by_timer(frames: &mut FrameLoop) -> Result {
    let mut last = Instant::now();
    while !frames.is_over() {
        if let Pace::RealTime = frames.pace {
            let frame = Duration::try_from_secs_f32(frames.app.time().fixed_delta_time());
            std::thread::sleep(frame.unwrap_or_default().saturating_sub(last.elapsed()));
        }
        let previous = std::mem::replace(&mut last, Instant::now());
        frames.step((last - previous).as_secs_f32())?;
    }
    Ok(())
}

fn exit_code(failures: Result<u64>) -> ExitCode {
    match failures {
        Ok(0) => ExitCode::SUCCESS,
        Ok(_) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
