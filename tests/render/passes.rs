//! Render passes of a game's own.

use std::cell::{Cell, RefCell};
use std::rc::Rc;

use ignifx::prelude::*;
use ignifx::wgpu;
use ignifx::window::{PassContext, PassPoint, RenderPass};

use crate::marker::{Marker, MarkerPass};
use crate::stage::{BLACK, BLUE, GREEN, RED, SIDE, Stage};

/// The marker in the middle, with a red square before its left half and a blue one behind its right.
fn staged(builder: AppBuilder) -> Stage {
    let mut stage = Stage::of(builder.offscreen(SIDE, SIDE));
    stage.put([0.0; 3], Marker::default());
    stage.square([-0.5, 0.0, -1.0], Color::RED);
    stage.square([0.5, 0.0, 1.0], Color::BLUE);
    stage
}

fn across(stage: &mut Stage) -> [[u8; 3]; 4] {
    let picture = stage.look();
    [-0.25, 0.25, 0.75, 1.5].map(|x| picture.at(x, 0.0))
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_pass_shares_the_scenes_depth_and_is_made_again_for_a_new_device_or_sample_count() {
    let made = Rc::new(RefCell::new(Vec::new()));
    let samples = made.clone();
    let mut stage = staged(App::builder().render_pass(PassPoint::AfterScene, move |context| {
        samples.borrow_mut().push(context.sample_count);
        MarkerPass::new(context)
    }));
    let changes: [fn(&mut World); 4] = [
        |_| {},
        |_| {},
        World::rebuild_graphics,
        |world| world.resource_mut::<Window>().multisampling = false,
    ];
    for change in changes {
        change(stage.world());
        assert_eq!(across(&mut stage), [RED, GREEN, BLUE, BLACK]);
    }
    assert_eq!(*made.borrow(), [4, 4, 1]);
}

#[test]
#[ignore = "needs a graphics adapter"]
fn post_processing_is_over_the_scene_and_under_the_hud() {
    let mut stage = staged(App::builder().render_pass(PassPoint::PostProcess, MarkerPass::new));
    assert_eq!(across(&mut stage), [GREEN, GREEN, BLUE, BLACK]);
    let panel = HudPanel::new(Vec2::splat(6.0), Anchor::Center, Vec2::X * 5.0);
    stage.put([0.0; 3], HudPanel { color: Color::RED, ..panel });
    assert_eq!(across(&mut stage), [GREEN, RED, BLUE, BLACK]);
}

type Draw = fn(&PassContext, &mut wgpu::CommandEncoder) -> Result;

struct Plain(Draw);

impl RenderPass for Plain {
    fn draw(
        &mut self,
        context: &PassContext,
        encoder: &mut wgpu::CommandEncoder,
        _: &World,
    ) -> Result {
        (self.0)(context, encoder)
    }
}

#[test]
#[ignore = "needs a graphics adapter"]
fn post_processing_can_copy_the_scene() {
    let copy: Draw = |context, encoder| {
        let scene = context.color.texture();
        let own = context.device.create_texture(&wgpu::TextureDescriptor {
            label: None,
            size: wgpu::Extent3d { width: context.size.x, height: context.size.y, ..scene.size() },
            mip_level_count: 1,
            sample_count: context.sample_count,
            dimension: wgpu::TextureDimension::D2,
            format: context.color_format,
            usage: wgpu::TextureUsages::COPY_DST,
            view_formats: &[],
        });
        encoder.copy_texture_to_texture(scene.as_image_copy(), own.as_image_copy(), scene.size());
        Ok(())
    };
    let builder = App::builder().render_pass(PassPoint::PostProcess, move |_| Ok(Plain(copy)));
    let mut stage = staged(builder);
    assert_eq!(across(&mut stage), [RED, BLUE, BLUE, BLACK]);
    // The stage is strict, so this would return a validation error.
    stage.app.step(0.0).unwrap();
}

#[test]
#[ignore = "needs a graphics adapter"]
fn a_failing_pass_is_reported_once_and_the_frame_is_drawn_without_it() {
    type Create = fn(&PassContext) -> Result<Plain>;
    let faults: [(Code, &str, Create); 5] = [
        (Code::new(9000), "no luck", |_| {
            Ok(Plain(|_, _| Err(Error::new(Code::new(9000), "no luck"))))
        }),
        (Code::PANIC, "in new", |_| panic!("in new")),
        (Code::PANIC, "in draw", |_| {
            Ok(Plain(|context, encoder| {
                let _open = context.begin_pass(encoder);
                panic!("in draw")
            }))
        }),
        (Code::GRAPHICS_FAILED, "pipeline must be set", |_| {
            Ok(Plain(|context, encoder| {
                context.begin_pass(encoder).draw(0..3, 0..1);
                Ok(())
            }))
        }),
        (Code::GRAPHICS_FAILED, "nonsense", |context| {
            let source = wgpu::ShaderSource::Wgsl("nonsense".into());
            _ = context
                .device
                .create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
            Ok(Plain(|_, _| Ok(())))
        }),
    ];
    for (code, part, create) in faults {
        let count = Rc::new(Cell::new(0));
        let counter = count.clone();
        let mut stage = staged(
            App::builder()
                .on_error(move |_| counter.set(counter.get() + 1))
                .render_pass(PassPoint::AfterScene, create)
                .render_pass(PassPoint::AfterScene, MarkerPass::new),
        );
        for attempts in 1..=2 {
            assert_eq!(across(&mut stage), [RED, GREEN, BLUE, BLACK], "{part}");
            // The stage is strict, so the next step returns what the screenshot reported.
            let error = stage.app.step(0.0).unwrap_err();
            assert_eq!(error.code(), code, "{error}");
            assert!(error.message().contains("Plain") && error.message().contains(part), "{error}");
            assert_eq!(across(&mut stage), [RED, GREEN, BLUE, BLACK], "{part}");
            assert_eq!(count.get(), attempts);
            stage.world().rebuild_graphics();
        }
    }
}

#[test]
fn a_headless_app_never_makes_a_pass() {
    let create = |_: &PassContext| -> Result<Plain> { panic!("there is no device") };
    let mut app =
        App::builder().strict().render_pass(PassPoint::AfterScene, create).build().unwrap();
    app.step(0.1).unwrap();
}
