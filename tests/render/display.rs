//! A real game in a real window, on a display of the test's own, and the same game without one.

use std::io::{BufRead, BufReader};
use std::process::{Child, Command, Output, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::{Duration, Instant};

use tempfile::TempDir;

use crate::stage::{GREEN, RED, Rgb};

/// Only a test that fails waits this long.
const PATIENCE: Duration = Duration::from_secs(60);
const BACKGROUND: Rgb = [0x20, 0x40, 0x60];

/// A child process that is ended with the test, and whose lines can be waited for.
struct Process(Child, Receiver<String>);

impl Process {
    fn start(command: &mut Command) -> Self {
        let mut child = command.stdout(Stdio::piped()).spawn().expect("tests/run installs it");
        let (stdout, (sender, lines)) = (BufReader::new(child.stdout.take().unwrap()), channel());
        std::thread::spawn(move || {
            stdout.lines().map_while(Result::ok).try_for_each(|it| sender.send(it))
        });
        Self(child, lines)
    }

    #[track_caller]
    fn expect(&self, line: &str) {
        eventually(line, || self.1.try_iter().any(|it| it == line));
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        let _ = self.0.kill().and_then(|()| self.0.wait());
    }
}

#[track_caller]
fn eventually(what: &str, mut holds: impl FnMut() -> bool) {
    let start = Instant::now();
    while !holds() {
        assert!(start.elapsed() < PATIENCE, "never saw: {what}");
        std::thread::sleep(Duration::from_millis(20));
    }
}

fn game() -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_window-game"));
    command.env_remove("DISPLAY").env_remove("WAYLAND_DISPLAY").env_remove("WAYLAND_SOCKET");
    command
}

struct Desktop {
    game: Process,
    _server: Process,
    display: String,
    window: String,
    folder: TempDir,
}

impl Desktop {
    fn start(scale: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let options = "-displayfd 1 -nolisten tcp -noreset -screen 0 640x480x24 -fbdir".split(' ');
        let server = Process::start(Command::new("Xvfb").args(options).arg(folder.path()));
        let display = format!(":{}", server.1.recv_timeout(PATIENCE).unwrap());
        let game =
            Process::start(game().env("DISPLAY", &display).env("WINIT_X11_SCALE_FACTOR", scale));
        game.expect(&format!("screen [160, 120] at {scale}"));
        let mut this = Self { game, _server: server, display, window: String::new(), folder };
        this.window = this.xdotool("search --name ^Test.game$");
        this.xdotool("windowmove WINDOW 0 0 windowfocus --sync WINDOW sleep 0.3");
        this
    }

    fn xdotool(&self, arguments: &str) -> String {
        let arguments = arguments.replace("WINDOW", &self.window);
        let mut command = Command::new("xdotool");
        let output =
            command.env("DISPLAY", &self.display).args(arguments.split(' ')).output().unwrap();
        assert!(output.status.success(), "xdotool {arguments}: {output:?}");
        String::from_utf8(output.stdout).unwrap().trim().to_owned()
    }

    /// Waits for a pixel of the server's screen, which it keeps in a file in XWD format.
    #[track_caller]
    fn expect_pixel(&self, x: usize, y: usize, color: Rgb) {
        eventually(&format!("{color:?} at {x}, {y}"), || {
            let file = std::fs::read(self.folder.path().join("Xvfb_screen0")).unwrap();
            let header = |field: usize| u32::from_be_bytes(file.as_chunks().0[field]) as usize;
            let (size, row_length, colors) = (header(0), header(12), header(19));
            let bgr = &file[size + colors * 12 + y * row_length + x * 4..][..3];
            bgr.iter().rev().zip(color).all(|(a, b)| a.abs_diff(b) <= 1)
        });
    }

    fn expect_clean_exit(&mut self) {
        self.game.expect("destroyed");
        assert!(self.game.0.wait().unwrap().success());
    }
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn real_keys_move_the_player_in_a_real_window() {
    let mut desktop = Desktop::start("1");
    desktop.expect_pixel(80, 60, RED);
    desktop.expect_pixel(118, 22, BACKGROUND);
    desktop.xdotool("keydown w keydown d");
    desktop.expect_pixel(118, 22, RED);
    desktop.expect_pixel(80, 60, BACKGROUND);

    desktop.expect_pixel(140, 90, BACKGROUND);
    desktop.xdotool("key m");
    desktop.expect_pixel(140, 90, GREEN);

    desktop.xdotool("keyup w keyup d key r");
    desktop.game.expect("rebuilding");
    desktop.xdotool("keydown a");
    desktop.expect_pixel(42, 22, RED);
    desktop.expect_pixel(140, 90, GREEN);
    desktop.xdotool("keyup a key Escape");
    desktop.expect_clean_exit();
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn the_window_follows_its_size_its_scale_and_its_settings() {
    let desktop = Desktop::start("2");
    desktop.expect_pixel(160, 120, RED);
    desktop.xdotool("windowsize WINDOW 600 400");
    desktop.game.expect("screen [300, 200] at 2");
    desktop.expect_pixel(345, 245, RED);
    desktop.expect_pixel(355, 245, BACKGROUND);

    desktop.xdotool("key t");
    desktop.game.expect("screen [100, 100] at 2");
    assert_eq!(desktop.xdotool("getwindowname WINDOW"), "Renamed");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_hidden_window_goes_to_the_background_and_plays_on_until_it_is_closed() {
    let mut desktop = Desktop::start("1");
    desktop.game.1.try_iter().for_each(drop);
    desktop.xdotool("windowunmap --sync WINDOW");
    desktop.game.expect("focus false");
    desktop.game.expect("ten frames");
    desktop.xdotool("windowmap --sync WINDOW windowfocus --sync WINDOW");
    desktop.game.expect("focus true");
    desktop.expect_pixel(80, 60, RED);
    desktop.xdotool("windowclose WINDOW");
    desktop.expect_clean_exit();
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_real_mouse_keyboard_and_clipboard_work_the_game_and_its_ui() {
    let desktop = Desktop::start("2");
    desktop.xdotool("mousemove 200 100 click 1");
    desktop.game.expect("fire at Some([100.0, 50.0])");
    desktop.xdotool("click 4");
    desktop.game.expect("wheel up");

    desktop.xdotool("key u");
    desktop.expect_pixel(200, 16, RED);
    desktop.xdotool("mousemove 40 16 click 1 sleep 1 type Hi!");
    desktop.game.expect("typed \"Hi!\"");
    desktop.xdotool("key ctrl+a key ctrl+x");
    desktop.game.expect("typed \"\"");
    desktop.xdotool("sleep 0.5 key ctrl+v key ctrl+v");
    desktop.game.expect("typed \"Hi!Hi!\"");
}

#[test]
#[ignore = "needs Xvfb, xdotool and a graphics adapter"]
fn a_locked_cursor_stays_in_the_window_until_the_inspector_opens() {
    let desktop = Desktop::start("1");
    let escapes = || desktop.xdotool("mousemove 600 400 getmouselocation").starts_with("x:600");
    assert!(escapes());
    desktop.xdotool("key l");
    eventually("the cursor held", || !escapes());
    desktop.xdotool("mousemove_relative -- 0 -20");
    desktop.game.expect("looking up");
    desktop.xdotool("key F12");
    eventually("the cursor freed", escapes);
}

#[track_caller]
fn assert_says(output: Output, exit: i32, parts: &[&str]) {
    let stderr = String::from_utf8_lossy(&output.stderr);
    assert_eq!(output.status.code(), Some(exit), "{stderr}");
    assert!(parts.iter().all(|part| stderr.contains(part)), "{stderr}");
}

#[test]
#[cfg(target_os = "linux")]
fn without_a_display_a_game_says_so_and_how_to_run_headless() {
    assert_says(game().output().unwrap(), 1, &["IGX-2700", "DISPLAY is not set", "--headless"]);

    let output = game().env("WINDOW_IS_OPTIONAL", "").args(["--frames", "10"]).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("ten frames"));
    assert_says(output, 0, &["going on without a window", "IGX-2700"]);
}

#[test]
fn a_screenshot_is_refused_headless_and_without_an_adapter() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("never.png");
    let nowhere = game().arg("--screenshot").arg(path.join("inside.png")).output();
    assert_says(nowhere.unwrap(), 1, &["IGX-2304", "--screenshot"]);
    let headless = game().args(["--headless", "--screenshot"]).arg(&path).output();
    assert_says(headless.unwrap(), 1, &["IGX-0707"]);
    let blind = game().env("WGPU_BACKEND", "noop").arg("--screenshot").arg(&path).output();
    assert_says(blind.unwrap(), 1, &["IGX-2701", "mesa-vulkan-drivers", "--headless"]);
    assert!(!path.exists());
}

#[test]
#[ignore = "needs a graphics adapter"]
fn the_command_line_takes_a_screenshot_without_a_display() {
    let folder = TempDir::new().unwrap();
    let path = folder.path().join("shot.png");
    assert_says(game().arg("--screenshot").arg(&path).output().unwrap(), 0, &[]);
    let image = image::open(path).unwrap().into_rgb8();
    assert_eq!((image.dimensions(), image.get_pixel(80, 60).0), ((160, 120), RED));
}
