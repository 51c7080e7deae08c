use std::collections::BTreeSet;

use rustc_hash::{FxHashMap, FxHashSet};

use super::{HEAD_WORDS, Link, PAYLOAD, SECTIONS, Section, form};
use crate::data::endings;
use crate::{Data, Integer, Node, View};

/// Writes the byte string.
#[derive(Default)]
pub struct Encoder {
    bytes: Vec<u8>,
    /// What goes before a file's name in a place.
    folder: String,
    /// For [`Encoder::for_tables`]: the strings seen, by their path without indices.
    texts: Option<FxHashMap<String, FxHashSet<String>>>,
}

/// What messages say of a value.
#[derive(Clone, Copy)]
pub struct Label<'a> {
    /// Its key, or the path of the override that gives it.
    pub key: Option<Node<'a>>,
    /// The way to it from the component.
    pub path: &'a str,
}

/// A value that has been written.
pub struct Encoded {
    at: u32,
    /// All that a rule can ask of it, other than how large its numbers are.
    shape: String,
    /// Each with its exact value, if it is whole.
    numbers: Vec<(f64, Option<Integer>)>,
}

impl Encoder {
    /// An encoder for files in `folder`.
    pub fn new(folder: &str) -> Self {
        Self { bytes: Vec::new(), folder: folder.to_owned(), texts: None }
    }

    /// As [`new`](Self::new), for long lists of records. Each has a name of its own, which would
    /// put them all in the sample, so past a few spellings one string stands for the rest.
    pub fn for_tables(folder: &str) -> Self {
        Self { texts: Some(FxHashMap::default()), ..Self::new(folder) }
    }

    fn is_one_of_few(&mut self, text: &str, path: &str) -> bool {
        const FEW: usize = 64;
        let Some(texts) = &mut self.texts else { return true };
        let seen = texts.entry(path.replace(|it: char| it.is_ascii_digit(), "")).or_default();
        seen.contains(text) || seen.len() < FEW && seen.insert(text.to_owned())
    }

    /// Adds a value and all that is in it. `follow` is asked about each object, and answers for
    /// those that are references.
    pub fn value(
        &mut self,
        node: Node<'_>,
        label: Label<'_>,
        follow: &mut dyn FnMut(Node<'_>) -> Option<Link<String>>,
    ) -> Encoded {
        let (mut payload, mut parts, mut numbers) = (Vec::new(), Vec::new(), Vec::new());
        let (mut link, mut repeats) = (None, Vec::new());
        let (form, mut shape) = match node.view() {
            View::Null => (form::NULL, "null".to_owned()),
            View::Bool(false) => (form::FALSE, "bool".to_owned()),
            View::Bool(true) => (form::TRUE, "bool".to_owned()),
            View::Number(digits) => {
                let number = node.as_f64().unwrap_or(f64::NAN);
                payload.extend_from_slice(&number.to_le_bytes());
                payload.extend_from_slice(&node.as_f32().unwrap_or(f32::NAN).to_le_bytes());
                payload.extend_from_slice(digits.as_bytes());
                let whole = Integer::parse(digits).ok();
                numbers.push((number, whole));
                let rounded = if number.fract() == 0.0 { "0.0" } else { "0.5" };
                (form::NUMBER, if whole.is_some() { "0" } else { rounded }.to_owned())
            }
            View::Text(text) => {
                payload.extend_from_slice(text.as_bytes());
                match self.is_one_of_few(text, label.path) {
                    true => (form::TEXT, format!("{text:?}")),
                    false => (form::ANY_TEXT, "text".to_owned()),
                }
            }
            View::List(items) => {
                let (mut shape, mut seen) = ("[".to_owned(), FxHashSet::default());
                for (index, item) in items.enumerate() {
                    let label = Label { key: None, path: &format!("{}[{index}]", label.path) };
                    let part = self.value(item, label, follow);
                    let is_new = seen.insert(Data::from(item));
                    shape = shape + &part.shape + if is_new { "," } else { "=," };
                    repeats.extend(part.at.to_le_bytes().into_iter().filter(|_| !is_new));
                    parts.push(part);
                }
                (form::LIST, shape + "]")
            }
            View::Object(_) => {
                link = follow(node);
                let mut shape = "{".to_owned();
                for (key, value) in distinct_members(node) {
                    let path = &format!("{}.{}", label.path, key.text());
                    let part = self.value(value, Label { key: Some(key), path }, follow);
                    // One uid that resolves is as good as another.
                    let is_uid = link.is_some() && node.members().is_some_and(|it| it.count() == 1);
                    shape +=
                        &format!("{:?}:{},", key.text(), if is_uid { "" } else { &part.shape });
                    parts.push(part);
                }
                (form::OBJECT, shape + "}")
            }
        };
        let (kind, number, about) = match &link {
            None | Some(Link::Valid) => (0, 0, ""),
            Some(Link::Broken(code, why)) => (1, u32::from(*code), why.as_str()),
            Some(Link::Component(index, uid)) => (2, *index, uid.as_str()),
            Some(Link::NoScene(address)) => (3, 0, address.as_str()),
            Some(Link::File(address)) => (4, 0, address.as_str()),
        };
        if link.is_some() {
            shape += &format!("->{kind}:{number}");
        }
        if let Some(Link::NoScene(address) | Link::File(address)) = &link {
            shape += endings(address).next().unwrap_or_default();
        }
        parts.iter().for_each(|part| numbers.extend_from_slice(&part.numbers));

        let (place, found) = (self.place(Some(node)), node.found());
        let hint = node.typo_hint().unwrap_or_default();
        let sections: [(_, &[u8]); _] = [
            (Section::Payload, &payload),
            (Section::Repeats, &repeats),
            (Section::Link, about.as_bytes()),
            (Section::Place, place.as_bytes()),
            (Section::Found, found.as_bytes()),
            (Section::Hint, hint.as_bytes()),
        ];
        let at = self.write([form as u32, kind, number], label, &parts, &sections).at;
        Encoded { at, shape, numbers }
    }

    /// Adds a key with no value.
    pub fn key(&mut self, label: Label<'_>) -> Encoded {
        self.write([form::ABSENT as u32, 0, 0], label, &[], &[])
    }

    /// Adds the keys of an object, without their values.
    pub fn keys(&mut self, object: Node<'_>) -> Encoded {
        let key = |(key, _)| self.key(Label { key: Some(key), path: "" });
        let keys: Vec<Encoded> = distinct_members(object).map(key).collect();
        self.write([form::OBJECT as u32, 0, 0], Label::NONE, &keys, &[])
    }

    /// Adds the list of `keys` that lead to a place, and the list of the `values` given for it.
    pub fn group(&mut self, keys: &[String], values: &[Encoded]) -> [Encoded; 2] {
        let key = |key: &String| {
            let head = [form::ABSENT as u32, 0, 0];
            self.write(head, Label::NONE, &[], &[(Section::Key, key.as_bytes())])
        };
        let keys = Vec::from_iter(keys.iter().map(key));
        [&keys[..], values]
            .map(|parts| self.write([form::LIST as u32, 0, 0], Label::NONE, parts, &[]))
    }

    /// The bytes, with `values` as the outermost list.
    pub fn finish(mut self, values: &[Encoded]) -> Vec<u8> {
        let at = self.write([form::LIST as u32, 0, 0], Label::NONE, values, &[]).at;
        self.bytes.extend_from_slice(&at.to_le_bytes());
        self.bytes
    }

    fn place(&self, node: Option<Node<'_>>) -> String {
        node.map_or_else(String::new, |node| node.place(&self.folder))
    }

    fn write(
        &mut self,
        head: [u32; HEAD_WORDS],
        label: Label<'_>,
        parts: &[Encoded],
        others: &[(Section, &[u8])],
    ) -> Encoded {
        let all: Vec<u8> = parts.iter().flat_map(|part| part.at.to_le_bytes()).collect();
        let sample: Vec<u8> = match head[0] as usize {
            form::LIST => sample(parts).into_iter().flat_map(u32::to_le_bytes).collect(),
            _ => Vec::new(),
        };
        let key_place = self.place(label.key);
        let mut sections: [&[u8]; SECTIONS] = [&[]; SECTIONS];
        sections[Section::Parts as usize] = &all;
        sections[Section::Sample as usize] = &sample;
        sections[Section::Key as usize] = label.key.map_or("", Node::text).as_bytes();
        sections[Section::KeyPlace as usize] = key_place.as_bytes();
        sections[Section::Path as usize] = label.path.as_bytes();
        for (section, bytes) in others {
            sections[*section as usize] = bytes;
        }

        let at = self.bytes.len();
        let mut bound = (at + PAYLOAD) as u32;
        for word in head.iter().chain([&bound]) {
            self.bytes.extend_from_slice(&word.to_le_bytes());
        }
        for section in &sections {
            bound += section.len() as u32;
            self.bytes.extend_from_slice(&bound.to_le_bytes());
        }
        for section in sections.iter().filter(|section| !section.is_empty()) {
            self.bytes.extend_from_slice(section);
        }
        Encoded { at: at as u32, shape: String::new(), numbers: Vec::new() }
    }
}

impl Label<'_> {
    const NONE: Self = Self { key: None, path: "" };
}

/// The parser has reported a key that is repeated letter for letter.
fn distinct_members(object: Node<'_>) -> impl Iterator<Item = (Node<'_>, Node<'_>)> {
    let mut seen = FxHashSet::default();
    object.members().into_iter().flatten().filter(move |(key, _)| seen.insert(key.text()))
}

/// Every rule about a number's size is an interval. So among values of one shape, those with the
/// lowest and the highest number in each position stand for the rest.
fn sample(values: &[Encoded]) -> BTreeSet<u32> {
    let mut alike: FxHashMap<&str, Vec<&Encoded>> = FxHashMap::default();
    values.iter().for_each(|value| alike.entry(&value.shape).or_default().push(value));
    let mut chosen = BTreeSet::new();
    for group in alike.values() {
        if group.len() == 1 || group[0].numbers.is_empty() {
            chosen.insert(group[0].at);
            continue;
        }
        for position in 0..group[0].numbers.len() {
            let size = |a: &&&Encoded, b: &&&Encoded| {
                let (a, b) = (a.numbers[position], b.numbers[position]);
                a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))
            };
            let ends = [group.iter().min_by(size), group.iter().max_by(size)];
            chosen.extend(ends.into_iter().flatten().map(|value| value.at));
        }
    }
    chosen
}
