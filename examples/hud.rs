//! A health bar made of components. Space takes a hit, and the bar slides down.

use ignifx::prelude::*;

#[script(requires(HudPanel, HudText))]
struct HealthBar {
    #[field(default = 100)]
    health: u8,
}

#[script]
impl HealthBar {
    fn update(&mut self, cx: &mut Ctx) -> Result {
        if cx.input().pressed(Key::Space) {
            self.health = self.health.checked_sub(20).unwrap_or(100);
            let share = f32::from(self.health) / 100.0;
            cx.tween(tween!(HudPanel.fill => share, 0.4).ease(Ease::CubicOut))?;
        }
        cx.require::<HudText>()?.text = format!("{} / 100", self.health);
        Ok(())
    }
}

fn set_up(world: &mut World) -> Result {
    let frame = world.spawn("Frame");
    let plate = HudPanel::new(Vec2::new(400.0, 52.0), Anchor::Top, Vec2::Y * 40.0);
    world.add(frame, HudPanel { color: Color::BLACK, corner_radius: 12.0, ..plate })?;

    // A child lies within its parent's panel: this one fills it, less 6 points all round.
    let bar = world.build_entity().parent(frame).spawn()?;
    let inside = HudPanel::new(Vec2::splat(-12.0), Anchor::Center, Vec2::ZERO);
    let color = "#d9534f".parse()?;
    world.add(bar, HudPanel { stretch: Vec2::ONE, color, corner_radius: 8.0, ..inside })?;
    world.add(bar, HudText::new("", Anchor::Center, Vec2::ZERO))?;
    world.add(bar, HealthBar::default())?;

    let hint = world.spawn("Hint");
    world.add(hint, HudText::new("Press Space", Anchor::Center, Vec2::ZERO))?;
    Ok(())
}

fn main() -> std::process::ExitCode {
    App::builder().resource(Window::titled("HUD")).setup(set_up).run_cli()
}
