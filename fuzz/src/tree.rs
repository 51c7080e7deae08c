//! Mutation by structure. Changing bytes breaks the syntax of nearly every input, so MessagePack,
//! JSON and Rust tokens are all read as a tree, and a node of that is changed.

use std::collections::HashMap;

use fastrand::Rng;
use rmpv::Value;

/// The seeds' nodes, by the key that they are under.
#[derive(Default)]
pub struct Donors(HashMap<String, Vec<Value>>);

fn walk<'a>(node: &'a Value, key: &str, visit: &mut impl FnMut(&str, &'a Value)) {
    visit(key, node);
    match node {
        Value::Array(items) => {
            let key = format!("{key}[]");
            items.iter().for_each(|item| walk(item, &key, visit));
        }
        Value::Map(members) => {
            members.iter().for_each(|(key, it)| walk(it, key.as_str().unwrap_or(""), visit));
        }
        _ => {}
    }
}

/// The node that [`walk`] meets after `skipped` others.
fn nth<'a>(node: &'a mut Value, skipped: &mut usize) -> Option<&'a mut Value> {
    let Some(left) = skipped.checked_sub(1) else { return Some(node) };
    *skipped = left;
    match node {
        Value::Array(items) => items.iter_mut().find_map(|item| nth(item, skipped)),
        Value::Map(members) => members.iter_mut().find_map(|it| nth(&mut it.1, skipped)),
        _ => None,
    }
}

impl Donors {
    pub fn of(seeds: impl IntoIterator<Item = Value>) -> Self {
        let mut all = Self::default();
        for seed in seeds {
            walk(&seed, "", &mut |key, it| all.0.entry(key.into()).or_default().push(it.clone()));
        }
        all
    }

    /// Changes one node. Every key is as likely as another, however many nodes it has.
    pub fn mutate(&self, root: &mut Value, rng: &mut Rng) {
        let (mut places, mut count) = (std::collections::BTreeMap::<_, Vec<_>>::new(), 0);
        walk(root, "", &mut |key, node| {
            places.entry(key.to_owned()).or_default().push((count, node));
            count += 1;
        });
        let (key, alike) = rng.choice(&places).unwrap();
        let mut at = rng.choice(alike).unwrap().0;
        let donor = match (rng.u8(..8), self.0.get(key)) {
            (0, _) => rng.choice(rng.clone().choice(places.values()).unwrap()).unwrap().1,
            (1..5, Some(donors)) => rng.choice(donors).unwrap(),
            _ => rng.choice(alike).unwrap().1,
        };
        let donor = donor.clone();
        change(nth(root, &mut at).unwrap(), donor, rng);
    }
}

fn change(node: &mut Value, donor: Value, rng: &mut Rng) {
    match (rng.u8(..10), &mut *node, donor) {
        (0, ..) => *node = odd(rng),
        (1..4, _, donor) => *node = donor,
        (_, Value::Array(items), Value::Array(others)) => rearrange(items, others, rng),
        (_, Value::Map(members), Value::Map(others)) => rearrange(members, others, rng),
        (_, Value::Boolean(flag), _) => *flag = !*flag,
        (_, Value::Integer(number), _) => {
            let (old, bit) = (number.as_u64().unwrap_or(0), 1 << rng.u8(..64));
            let small = 1 << rng.u8(..16);
            let near = [old.wrapping_add(1), old.wrapping_sub(1), old ^ bit, old ^ small];
            let far = [0, bit - 1, u32::MAX.into(), u64::MAX, u64::MAX - 1];
            *node = rng.choice([&near[..], &far].concat()).unwrap().into();
        }
        (_, Value::F32(number), _) => *number = float((*number).into(), rng) as f32,
        (_, Value::F64(number), _) => *number = float(*number, rng),
        (4..7, Value::String(text), _) => {
            *node = String::from_utf8_lossy(&mutated(text.as_bytes())).as_ref().into();
        }
        (_, Value::Binary(bytes), _) => *bytes = mutated(bytes),
        (.., donor) => *node = donor,
    }
}

fn rearrange<T: Clone>(items: &mut Vec<T>, others: Vec<T>, rng: &mut Rng) {
    let length = items.len();
    match (rng.u8(..4), length) {
        (0, 1..) => _ = items.remove(rng.usize(..length)),
        (1, 2..) => items.swap(rng.usize(..length), rng.usize(..length)),
        _ => rng.choice(others).into_iter().for_each(|it| items.insert(rng.usize(..=length), it)),
    }
}

fn float(old: f64, rng: &mut Rng) -> f64 {
    let extremes = [0.0, 1e-45, 1e-20, 1e20, 3e38, 1e300, f64::INFINITY, f64::NAN];
    let size = rng.choice([&extremes[..], &[old, old + 1.0, old / 2.0]].concat()).unwrap();
    if rng.u8(..4) == 0 { -size } else { size }
}

fn odd(rng: &mut Rng) -> Value {
    let empty = [Value::Nil, "".into(), Value::Array(Vec::new()), Value::Map(Vec::new())];
    let scalars = [true.into(), 0.into(), (-1).into(), float(1.0, rng).into()];
    rng.choice([empty, scalars].concat()).unwrap()
}

/// `bytes`, as libFuzzer changes them.
pub fn mutated(bytes: &[u8]) -> Vec<u8> {
    let mut room = [bytes, &[0; 16]].concat();
    let length = libfuzzer_sys::fuzzer_mutate(&mut room, bytes.len(), bytes.len() + 16);
    room.truncate(length);
    room
}

/// Puts `new` in libFuzzer's buffer, or has libFuzzer change the bytes if there is none that fits.
pub fn deliver(new: Option<Vec<u8>>, buffer: &mut [u8], size: usize, most: usize) -> usize {
    match new.filter(|new| new.len() <= most) {
        Some(new) => {
            buffer[..new.len()].copy_from_slice(&new);
            new.len()
        }
        None => libfuzzer_sys::fuzzer_mutate(buffer, size, most),
    }
}
