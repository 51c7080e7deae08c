//! The errors for a coroutine that cannot be captured, in a save or in the check at start-up.

use super::catalog::{self, Declared};
use crate::coroutine::support::{Description, Facts, Form, Frame, Local};
use crate::kernel::save::state::Obstacle;
use crate::{Code, Error};

const OR_TRANSIENT: &str = "or mark the coroutine `#[transient]`";

fn subject(description: &Description, counter: u32) -> String {
    let line = description.stops.get(counter as usize).unwrap_or(&description.stops[0]).line;
    match description.form {
        Form::Closure => format!("the coroutine closure at {}:{line}", description.file),
        _ => format!("the coroutine `{}` at {}:{line}", description.name, description.file),
    }
}

/// A type's name without its modules.
pub fn short(type_name: &str) -> String {
    let pieces = type_name.split_inclusive(|letter: char| "<>()[],; &".contains(letter));
    pieces.map(|piece| piece.rsplit("::").next().unwrap_or(piece)).collect()
}

/// What messages call the local that a save has under `key`.
pub(super) fn label(key: &str) -> String {
    match key.split('#').next() {
        Some(Local::LOOP) => "the iterator of a loop".to_owned(),
        Some(Local::VALUE) => "the value of an expression".to_owned(),
        name => format!("`{}`", name.unwrap_or(key)),
    }
}

/// For a local whose type is not `Capture`.
#[cold]
pub fn local(description: &Description, counter: u32, local: usize, type_name: &str) -> Error {
    let Local { name, line, .. } = description.locals[local];
    let kind = format!("a `{}`, which is not `Capture`", short(type_name));
    let (kind, fix) = match name {
        _ if type_name.contains("::CopyOf<") && description.form != Form::Generic => {
            (&*kind, "derive that for what it borrows")
        }
        Local::LOOP => (&*kind, "loop over a range or a `Vec` of values that are"),
        _ if type_name.starts_with("fn(") => {
            ("which is a function pointer", "hold an enum that says what to call")
        }
        _ if type_name.ends_with("{{closure}}") => (
            "which is a closure",
            "remove its `move`, declare it in a block that ends before the yield",
        ),
        _ if description.form == Form::Generic => (
            &*format!("a `{}`, which is not known to be `Capture`", short(type_name)),
            "bound its type parameters by that, derive it, declare it in a block that ends before the yield",
        ),
        _ => (&*kind, "derive that, declare it in a block that ends before the yield"),
    };
    let (subject, name) = (subject(description, counter), label(name));
    let message = format!("{subject} holds {name} (line {line}), {kind}; {fix}, {OR_TRANSIENT}");
    Error::new(Code::NOT_CAPTURED, message)
}

/// For a local whose type is `Capture`, but whose value failed to be captured.
#[cold]
pub fn within_local(description: &Description, counter: u32, local: usize, error: Error) -> Error {
    let name = description.locals[local % description.locals.len()].name;
    error.at(format!("{}, in {}", subject(description, counter), label(name)))
}

/// The text up to the `>` that closes the `<` just before `rest`.
fn type_arguments(rest: &str) -> &str {
    let mut depth = 1;
    let closes = |letter| {
        depth += i32::from(letter == '<') - i32::from(letter == '>');
        depth == 0
    };
    &rest[..rest.find(closes).unwrap_or(rest.len())]
}

/// The [`Wait`](crate::coroutine::Wait)s in the type of a yield's wait, but not its sub-coroutines'.
fn polled_waits(mut type_name: &str) -> Vec<&str> {
    let mut found = Vec::new();
    while let Some((before, rest)) = type_name.split_once('<') {
        let is_leaf = before.ends_with("Polled") || before.ends_with("Coroutine");
        found.extend(before.ends_with("Polled").then(|| type_arguments(rest)));
        type_name = if is_leaf { &rest[type_arguments(rest).len()..] } else { rest };
    }
    found
}

fn wait(description: &Description, counter: u32, type_name: &str) -> Error {
    let type_name = short(type_name);
    let mut names = polled_waits(&type_name);
    names.dedup();
    let names = names.join("` or `");
    let what = match type_name.split('<').next() {
        Some("Gathering") if names.is_empty() => "an `all_of` with a result that".to_owned(),
        Some("Gathering") => format!("an `all_of` in which a result or a `{names}`"),
        Some("Race") if !names.is_empty() => format!("a `first_of` in which a `{names}`"),
        _ => format!("a `{}`, which", if names.is_empty() { &type_name } else { &names }),
    };
    let fix = match names.contains("Promise<") {
        true => {
            "what another thread is doing cannot be saved, so mark the coroutine `#[transient]`"
        }
        false => &format!("derive that for the wait and its values, {OR_TRANSIENT}"),
    };
    let subject = subject(description, counter);
    let message = format!("{subject} waits for {what} is not `Capture`; {fix}");
    Error::new(Code::NOT_CAPTURED, message)
}

/// For the failure of a wait, given the facts of all the coroutine's waits.
#[cold]
pub fn within_wait(
    description: &Description,
    counter: u32,
    waits: &[Facts],
    error: Error,
) -> Error {
    match waits.get((counter as usize).wrapping_sub(1)) {
        Some(facts) if !facts.is_captured => wait(description, counter, facts.type_name),
        _ => error.at(subject(description, counter)),
    }
}

/// For a coroutine that is not in the catalog.
#[cold]
pub fn nameless(description: &Description, counter: u32) -> Error {
    let (cause, fix) = match description.form {
        Form::Closure => (
            "captures a variable, gives a value or is in a plain function",
            "declare it as a function",
        ),
        Form::OfPlainImpl => (
            "is in a trait or a macro's impl block",
            "name each instance of it with `register_coroutine!`, put `#[coroutines]` on such a block",
        ),
        _ => ("is generic", "name each instance of it with `register_coroutine!`"),
    };
    let subject = subject(description, counter);
    let message = format!("{subject} {cause}, so a load could not find it; {fix}, {OR_TRANSIENT}");
    Error::new(Code::NOT_CAPTURED, message)
}

#[cold]
pub fn running() -> Error {
    Error::new(Code::NOT_CAPTURED, "a coroutine cannot be captured in the middle of its turn")
}

fn check_every_yield(
    description: &'static Description,
    frame: &dyn Frame,
    found: &mut Vec<(&'static Description, u32, Error)>,
) {
    let stops = || (0..).zip(description.stops);
    for (index, slot) in frame.slots().iter().enumerate().take(description.locals.len()) {
        let Facts { type_name, is_captured, is_kept, .. } = slot.facts();
        let holding = stops().find(|(_, stop)| {
            stop.uses(index) || (is_kept && stop.in_scope().any(|it| it == index))
        });
        if let Some((counter, _)) = holding.filter(|_| !is_captured) {
            found.push((description, counter, local(description, counter, index, type_name)));
        }
    }
    for (counter, facts) in (1..).zip(frame.wait_facts()).filter(|(_, facts)| !facts.is_captured) {
        found.push((description, counter, wait(description, counter, facts.type_name)));
    }
}

/// Whatever could make a coroutine of the same type as `frame` fail a snapshot.
pub(in crate::kernel) fn of_type(
    description: &'static Description,
    frame: &dyn Frame,
) -> Vec<Error> {
    let mut known = catalog::named(|_| false);
    if description.form != Form::Named && !known.any(|it| it.frame().identity() == frame.identity())
    {
        return vec![nameless(description, 0)];
    }
    let mut found = Vec::new();
    check_every_yield(description, frame, &mut found);
    found.into_iter().map(|(_, _, error)| error).collect()
}

/// Whatever could ever make a coroutine of this program fail a snapshot, by file and line.
pub(in crate::kernel) fn foreseen_obstacles() -> Vec<Obstacle> {
    let (known, mut found) = (Vec::from_iter(catalog::named(|_| true)), Vec::new());
    known.iter().for_each(|known| check_every_yield(known.description, known.frame(), &mut found));
    for &Declared { description, .. } in
        inventory::iter::<Declared>().filter(|it| it.known.is_none())
    {
        if !known.iter().any(|known| std::ptr::eq(known.description, description)) {
            found.push((description, 0, nameless(description, 0)));
        }
    }
    let place = |(description, counter, error): &(&Description, u32, Error)| {
        (description.file.to_owned(), description.stops[*counter as usize].line, error.to_string())
    };
    found.sort_by_cached_key(place);
    found.dedup_by_key(|it| place(it));
    found.into_iter().map(|(_, _, error)| Obstacle { owner: None, error }).collect()
}
