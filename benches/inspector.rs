//! What the inspector costs in a large world, open and closed.

use std::hint::black_box;

use ignifx::prelude::*;
use ignifx::window::Inspector;
use ignifx_benches::ratio;

/// Longer than the hierarchy waits between refreshes, so that each round pays for one.
const FRAMES: usize = 40;

fn rocks(count: usize, open: bool, search: &str) -> App {
    let mut app = App::builder().inspector(open).build().unwrap();
    let world = app.world_mut();
    let last = (0..count).map(|number| world.spawn(format!("Rock {number}"))).last();
    let inspector = world.resource_mut::<Inspector>();
    (inspector.open, inspector.selected) = (open, last);
    run(&mut app);
    if !search.is_empty() {
        let mut texts = app.world().ui_texts().into_iter();
        let search_box = texts.find(|it| it.text.starts_with("Search")).unwrap().center;
        app.world_mut().input_mut().click(search_box);
        run(&mut app);
        app.world_mut().input_mut().send(ignifx::input::InputEvent::Text(search.into()));
        run(&mut app);
        assert!(app.world().ui_texts().iter().any(|it| it.text.ends_with(" found")));
    }
    app
}

fn run(app: &mut App) {
    for _ in 0..FRAMES {
        app.step(1.0 / 60.0).unwrap();
        black_box(app.world_mut().take_ui_paint());
    }
}

fn main() {
    for (label, search) in [("browsing", ""), ("searching", "rock 9")] {
        let (mut large, mut small) = (rocks(100_000, true, search), rocks(1000, true, search));
        let label = format!("{FRAMES} frames {label} 100,000 entities, against 1,000");
        ratio(&label, 1.5, || run(&mut large), || run(&mut small));
    }
    let (mut closed, mut off) = (rocks(100_000, false, ""), rocks(100_000, false, ""));
    closed.world_mut().resource_mut::<Inspector>().enabled = true;
    let label = format!("{FRAMES} empty frames with the inspector closed, against turned off");
    ratio(&label, 1.1, || run(&mut closed), || run(&mut off));
}
