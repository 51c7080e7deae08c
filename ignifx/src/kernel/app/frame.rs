//! The eleven steps of a frame.

use std::ops::RangeBounds;

use crate::kernel::world::Call;
use crate::{App, Mode, Phase};

impl App {
    pub(super) fn run_frame(&mut self, raw_delta: f32) {
        if !self.world.apply_lifecycle() {
            return;
        }
        self.world.time_mut().open_frame();
        self.in_phase(Phase::EndOfFrame, |app| {
            app.world.run_deferred();
            app.run_systems(..);
        });
        self.world.apply_transitions();
        self.advance_clock(raw_delta);
        self.replay_state.exchange_input(&mut self.world);
        self.in_phase(Phase::PreUpdate, |app| app.run_systems(..));
        self.world.flush_enables();
        if self.world.mode() == Mode::Edit {
            self.world.time_mut().clear_accumulator();
        }
        while self.world.time_mut().take_fixed_step() {
            self.in_phase(Phase::FixedUpdate, Self::fixed_step);
        }
        self.world.flush_starts();
        self.in_phase(Phase::Update, Self::update);
        self.in_phase(Phase::PostUpdate, |app| app.run_systems(..));
        self.world.run_pass(Call::LateUpdate(self.time().delta_time()));
        self.world.flush_destroys();
        self.in_phase(Phase::PreRender, |app| app.run_systems(..));
        self.world.disconnect_dead_signals();
        self.world.shrink_after_peak();
        self.world.stats.last = std::mem::take(&mut self.world.stats.current);
        self.world.time_mut().close_frame();
    }

    fn advance_clock(&mut self, raw_delta: f32) {
        let (raw, dropped) = self.world.time_mut().advance(raw_delta);
        let stats = &mut self.world.stats.current;
        stats.frame = self.world.time.frame_count();
        stats.raw_ms = raw * 1000.0;
        stats.dropped_ms = dropped * 1000.0;
        self.world.coroutines.advance_clocks(&self.world.time);
        self.world.tick_destroy_timers();
    }

    fn fixed_step(&mut self) {
        self.world.stats.current.fixed_steps += 1;
        self.run_systems(..0);
        self.world.run_updates(Call::FixedUpdate(self.time().fixed_delta_time()));
        self.run_systems(0..i32::MAX);
        self.world.resume_coroutines_after_fixed_step();
        self.run_systems(i32::MAX..);
    }

    fn update(&mut self) {
        self.run_systems(..0);
        let updated = self.world.run_updates(Call::Update(self.time().delta_time()));
        self.world.stats.current.scripts_updated = updated;
        self.world.resume_coroutines_after_update();
        self.run_systems(0..);
    }

    fn in_phase(&mut self, phase: Phase, run: impl FnOnce(&mut Self)) {
        self.world.phase = Some(phase);
        run(self);
        self.world.phase = None;
    }

    fn run_systems(&mut self, orders: impl RangeBounds<i32>) {
        self.systems.run(&mut self.world, orders);
    }
}
