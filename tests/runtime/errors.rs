//! `?` on errors that are not ignifx's, and on `Option`.

use std::error::Error as StdError;
use std::{fmt, io};

use ignifx::prelude::*;
use ignifx::serde_json;
use ignifx_tests::{Log, run};

#[derive(Debug)]
struct Jammed(io::Error);

impl fmt::Display for Jammed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("jammed")
    }
}

impl StdError for Jammed {
    fn source(&self) -> Option<&(dyn StdError + 'static)> {
        Some(&self.0)
    }
}

fn read() -> io::Result<()> {
    Err(io::Error::other("no disk"))
}

fn error_of(body: fn() -> Result) -> Error {
    let error = body().unwrap_err();
    assert_eq!(error.code(), Code::GAME_ERROR);
    error
}

#[track_caller]
fn assert_cause<E: StdError + 'static>(message: &str, body: fn() -> Result) {
    let error = error_of(body);
    assert!(error.message().starts_with(message), "{error}");
    assert!(error.source().is_some_and(|cause| cause.is::<E>()), "{error}");
}

#[test]
fn a_foreign_error_is_kept_as_the_cause() {
    assert_cause::<io::Error>("no disk", || Ok(read()?));
    assert_cause::<serde_json::Error>("expected value", || Ok(serde_json::from_str("?")?));
    assert_cause::<std::num::ParseIntError>("invalid digit", || Ok("x".parse::<u8>().map(drop)?));
    assert_cause::<io::Error>("no disk", || Ok(read().map_err(Box::<dyn StdError>::from)?));
    assert_cause::<Jammed>("jammed: no disk", || {
        Ok(read().map_err(Jammed).map_err(Box::<dyn StdError + Send + Sync>::from)?)
    });
    assert_cause::<Jammed>("firing: jammed: no disk", || read().map_err(Jammed).or_fail("firing"));
}

#[test]
fn text_and_none_become_errors() {
    assert_eq!(error_of(|| Err("no ammo")?).message(), "no ammo");
    assert_eq!(error_of(|| Err(format!("{} left", 0))?).message(), "0 left");
    assert_eq!(error_of(|| [()][1..].first().copied().or_fail("no target")).message(), "no target");
    assert_eq!(Some(3).or_fail("no target").unwrap(), 3);
    let boxed = || Ok(read().map_err(Jammed).map_err(Box::<dyn StdError>::from)?);
    assert_eq!(error_of(boxed).message(), "jammed: no disk");
}

#[test]
fn an_ignifx_error_keeps_its_code_through_a_box() {
    let own = || Err::<(), _>(Error::new(Code::new(9001), "locked"));
    let local = || -> Result<(), Box<dyn StdError>> { Ok(own()?) };
    let shared = || -> Result<(), Box<dyn StdError + Send + Sync>> { Ok(own()?) };
    assert_eq!(Error::from(local().unwrap_err()).to_string(), "IGX-9001: locked");
    assert_eq!(Error::from(shared().unwrap_err()).to_string(), "IGX-9001: locked");
    assert_eq!(own().or_fail("the gate").unwrap_err().to_string(), "IGX-9001: the gate: locked");
}

#[script]
struct Reader {
    log: Log,
    rang: Signal,
    target: Option<u32>,
}

#[script]
impl Reader {
    fn start(&mut self, cx: &mut Ctx) -> Result {
        self.rang.connect(cx, Self::on_rang);
        self.connect(cx, &self.rang, |this, _, ()| {
            if this.target.is_some() {
                return Err("a target".into());
            }
            "1.5".parse::<bool>()?;
            Ok(())
        });
        self.rang.connect(cx, |this: &mut Self, _, ()| {
            if this.target.is_none() {
                return Err(Jammed(io::Error::other("rust")));
            }
            Ok(())
        });
        self.rang.emit(cx, ());
        self.start_coroutine(cx, Self::load());
        self.start_coroutine(cx, Self::aim());
        Ok(read()?)
    }

    fn update(&mut self) -> Option<()> {
        self.log.push(format!("update {}", self.target.replace(7)?));
        Some(())
    }

    fn on_rang(&mut self, _: &mut Ctx, (): &()) -> Result {
        self.target.ok_or("no target")?;
        Ok(())
    }

    coroutine!(
        fn load() -> Result {
            yield;
            let level: u8 = "x".parse()?;
            Err(format!("level {level}"))?
        }
    );

    coroutine!(
        fn aim(&mut self) -> Option<()> {
            yield;
            self.log.push(format!("aim {}", self.target?));
            self.log.push(format!("aim {}", self.target?.checked_sub(8)?));
            Some(())
        }
    );
}

#[test]
fn callbacks_handlers_and_coroutines_report_errors_and_end_quietly_on_none() {
    let log = Log::default();
    let failures = log.clone();
    let builder = App::builder().on_error(move |it| failures.push(it.error.message()));
    let mut app = builder.build().unwrap();
    let entity = app.world_mut().spawn("Reader");
    app.world_mut().add(entity, Reader { log: log.clone(), ..Reader::default() }).unwrap();
    run(&mut app, 2);
    let invalid = "invalid digit found in string";
    let no_bool = "provided string was not `true` or `false`";
    assert_eq!(
        log.take(),
        ["no disk", "no target", no_bool, "jammed: rust", "update 7", invalid, "aim 7"]
    );
}
