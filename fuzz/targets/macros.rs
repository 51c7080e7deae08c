//! No macro panics, and none turns valid syntax into invalid. An input is Rust source.
#![no_main]

use std::sync::LazyLock;

use fastrand::Rng;
use ignifx_fuzz::tree::{Donors, deliver};
use ignifx_fuzz::{expansion, harness};
use proc_macro2::{Delimiter, Spacing, TokenStream, TokenTree};
use quote::ToTokens;
use rmpv::Value;

const MARKS: [&str; 10] = [
    "# [script",
    "# [component",
    "# [resource",
    "# [state",
    "# [game_system",
    "# [asset",
    "# [saved",
    "# [derive (Capture",
    "Field)]",
    "coroutine !",
];

/// The short items of the tests that use a macro, those that must not compile among them.
static SEEDS: LazyLock<Vec<Vec<u8>>> = LazyLock::new(|| {
    let folders = ["seeds/macros", "../ui-tests", "../tests/coroutines", "../tests/schema"];
    let files = folders.iter().flat_map(|it| harness::files(&harness::path(it), ".rs"));
    let files = files.filter_map(|it| syn::parse_file(str::from_utf8(&it).ok()?).ok());
    let items = files.flat_map(|it| it.items).map(|it| it.to_token_stream().to_string());
    let is_wanted = |item: &String| item.len() < 1500 && MARKS.iter().any(|it| item.contains(it));
    items.filter(is_wanted).map(String::into_bytes).collect()
});

static DONORS: LazyLock<Donors> =
    LazyLock::new(|| Donors::of(SEEDS.iter().filter_map(|it| read(it))));

fn read(source: &[u8]) -> Option<Value> {
    Some(to_tree(str::from_utf8(source).ok()?.parse().ok()?))
}

/// A list of statements or arguments, each a list of tokens, so that whole ones are moved too.
fn to_tree(tokens: TokenStream) -> Value {
    let (mut runs, mut word) = (vec![Vec::new()], String::new());
    let mut leader = String::new();
    for token in tokens {
        let run = runs.last_mut().unwrap();
        if let TokenTree::Group(group) = &token {
            let brackets = match group.delimiter() {
                Delimiter::Brace => "{}",
                Delimiter::Bracket => "[]",
                _ => "()",
            };
            let sort = if ["field", "script", "match", "struct", "impl"].contains(&&*leader) {
                &leader
            } else {
                ""
            };
            let key = format!("{brackets}{sort}");
            run.push(Value::Map(vec![(key.into(), to_tree(group.stream()))]));
            continue;
        }
        word += &token.to_string();
        if matches!(&token, TokenTree::Punct(it) if it.spacing() == Spacing::Joint) {
            continue;
        }
        if run.is_empty() || ["match", "struct", "impl"].contains(&&*word) {
            leader.clone_from(&word);
        }
        run.push(word.as_str().into());
        if word.ends_with([';', ',']) {
            runs.push(Vec::new());
        }
        word.clear();
    }
    Value::Array(runs.into_iter().map(Value::Array).collect())
}

fn to_text(tree: &Value) -> String {
    match tree {
        Value::Array(items) => Vec::from_iter(items.iter().map(to_text)).join(" "),
        Value::Map(groups) => String::from_iter(groups.iter().map(|(key, inner)| {
            let brackets = key.as_str().unwrap();
            format!("{}{}{}", &brackets[..1], to_text(inner), &brackets[1..2])
        })),
        Value::String(word) => word.as_str().unwrap().into(),
        other => other.to_string(),
    }
}

libfuzzer_sys::fuzz_mutator!(|buffer: &mut [u8], size: usize, most: usize, seed: u32| {
    let mut rng = Rng::with_seed(seed.into());
    let new = read(&buffer[..size]).filter(|_| rng.u8(..16) > 0).map(|mut tree| {
        DONORS.mutate(&mut tree, &mut rng);
        to_text(&tree).into_bytes()
    });
    deliver(new, buffer, size, most.min(size.max(3000)))
});

libfuzzer_sys::fuzz_target!(init: harness::begin("macros", &SEEDS), |input: &[u8]| {
    harness::check(input, |source| {
        if let Some(file) = str::from_utf8(source).ok().and_then(|it| syn::parse_str(it).ok()) {
            expansion::expand(&file);
        }
    });
});
