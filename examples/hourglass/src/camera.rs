use ignifx::prelude::*;

/// Trails behind an entity.
#[script(type_id = "hourglass/Follow", requires(Camera))]
pub struct Follow {
    #[field]
    pub target: EntityRef,
    /// Where the camera is, from what it looks at.
    #[field(default = Vec3::new(0.0, 10.5, -13.0))]
    pub offset: Vec3,
    /// How hard it is shaking, in metres. This dies away.
    pub shake: f32,
    focus: Vec3,
}

#[script]
impl Follow {
    fn late_update(&mut self, cx: &mut Ctx, dt: f32) -> Result {
        // A steady height makes jumps easier to judge.
        let target = cx.drawn_pose(self.target)?.position() * Vec3::new(1.0, 0.3, 1.0);
        self.focus = self.focus.lerp(target + Vec3::new(0.0, 1.0, 2.0), 1.0 - (-5.0 * dt).exp());
        self.shake = (self.shake - dt).max(0.0);
        cx.set_position(self.focus + self.offset);
        cx.look_at(self.focus);
        cx.translate(cx.random().direction() * self.shake);
        Ok(())
    }
}
