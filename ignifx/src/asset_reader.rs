//! Reading the objects of mesh and material files, with errors that name the place.

use std::ops::RangeInclusive;

use ignifx_format::scene::{address, check_header, keys};
use ignifx_format::{Json, Node, Problem, Problems, Source, code, did_you_mean, rules};

use crate::assets::{AssetFile, LoadError};
use crate::schema::Color;

type Read<T> = Result<T, Problem>;

/// Parses `file`, which must be of this `format`.
pub(crate) fn parse(file: &mut AssetFile, format: &str) -> Result<Json, LoadError> {
    let mut problems = Problems::default();
    let json = Json::parse(Source::new(file.address().to_owned(), file.text()?), &mut problems);
    if let Some(problem) = problems.into_sorted().into_iter().find(Problem::is_error) {
        return Err(problem.into());
    }
    let json = json.ok_or("this is not JSON")?;
    check_header(json.root(), &[format])?;
    Ok(json)
}

/// An object whose keys are all optional. It remembers which were asked for.
pub(crate) struct Object<'a> {
    node: Option<Node<'a>>,
    known: Vec<&'static str>,
    warnings: Problems,
}

impl<'a> Object<'a> {
    pub fn root(json: &'a Json) -> Self {
        let known = vec!["format", "formatVersion", "name"];
        Self { node: Some(json.root()), known, warnings: Problems::default() }
    }

    pub fn get(&mut self, key: &'static str) -> Option<Node<'a>> {
        self.known.push(key);
        keys::get(self.node?, key).filter(|value| !value.is_null())
    }

    pub fn object(&mut self, key: &'static str) -> Read<Self> {
        let node = self.read(key, "an object", |node| node.members().map(|_| node))?;
        Ok(Self { node, known: Vec::new(), warnings: Problems::default() })
    }

    pub fn number(&mut self, key: &'static str, range: RangeInclusive<f32>) -> Read<Option<f32>> {
        let Some((node, number)) = self.read(key, "a number", |it| Some((it, it.as_f32()?)))?
        else {
            return Ok(None);
        };
        if range.contains(&number) {
            return Ok(Some(number));
        }
        let expected = match range.into_inner() {
            (low, f32::MAX) => format!("a finite number of at least {low}"),
            (low, high) => format!("from {low} to {high}"),
        };
        Err(node.mismatch(code::OUT_OF_RANGE, &format!("`{key}`"), &expected))
    }

    /// A length or a strength: anything from 0 up.
    pub fn amount(&mut self, key: &'static str, default: f32) -> Read<f32> {
        Ok(self.number(key, 0.0..=f32::MAX)?.unwrap_or(default))
    }

    pub fn fraction(&mut self, key: &'static str, default: f32) -> Read<f32> {
        Ok(self.number(key, 0.0..=1.0)?.unwrap_or(default))
    }

    /// How finely a shape is divided. The limit keeps a typo from filling memory.
    pub fn divisions(&mut self, key: &'static str, least: u8, default: u32) -> Read<u32> {
        self.read(key, "a whole number", |node| node.as_f32().filter(|it| it.fract() == 0.0))?;
        Ok(self.number(key, least.into()..=1024.0)?.map_or(default, |count| count as u32))
    }

    pub fn flag(&mut self, key: &'static str) -> Read<bool> {
        Ok(self.read(key, "true or false", Node::as_bool)?.unwrap_or(false))
    }

    pub fn color(&mut self, key: &'static str, default: Color) -> Read<Color> {
        let expected = "a colour: 3 or 4 numbers from 0 to 1, or \"#rrggbb\"";
        let channels = self.read(key, expected, |node| node.with_literal(rules::color).ok())?;
        Ok(channels.map_or(default, Color::from_array))
    }

    /// The position in `names` of the key's value.
    pub fn choice(&mut self, key: &'static str, names: &[&str]) -> Read<Option<usize>> {
        let written = self.get(key).map(Node::text).unwrap_or_default();
        let expected = format!("one of \"{}\"", names.join("\", \""));
        self.read(key, &expected, |node| rules::find_name(node.as_str()?, names))
            .map_err(|problem| problem.maybe_suggest(did_you_mean(written, names.iter().copied())))
    }

    pub fn address(&mut self, key: &'static str) -> Read<Option<String>> {
        let reference = |node: Node<'a>| Some((node, node.as_reference(rules::ASSET).ok()??));
        let found = self.read(key, "{ \"$asset\": \"an address\" }", reference)?;
        found.map(|(node, written)| address(node, written)).transpose()
    }

    pub fn read<T>(
        &mut self,
        key: &'static str,
        expected: &str,
        convert: impl FnOnce(Node<'a>) -> Option<T>,
    ) -> Read<Option<T>> {
        let wrong = |node: Node| node.mismatch(code::WRONG_TYPE, &format!("`{key}`"), expected);
        self.get(key).map(|node| convert(node).ok_or_else(|| wrong(node))).transpose()
    }

    /// Warns unless the factor, which the renderer does not apply, is 1 or left out.
    pub fn unapplied_factor(&mut self, key: &'static str) {
        if let Some(value) = self.get(key).filter(|value| value.as_f32() != Some(1.0)) {
            let message = format!("`{key}` has no effect: this renderer draws as if it were 1");
            self.warnings.push(value.error(code::OUT_OF_RANGE, message).warning());
        }
    }

    /// Warns of each key that nobody asked for, and refuses one that is given in two spellings.
    pub fn finish(self, owner: &str, file: &AssetFile) -> Read<()> {
        let mut warnings = self.warnings;
        let mut seen = vec![false; self.known.len()];
        for (key, _) in self.node.and_then(Node::members).into_iter().flatten() {
            match rules::find_name(key.text(), &self.known) {
                Some(at) if seen[at] => return Err(keys::given_twice(key, self.known[at])),
                Some(at) => seen[at] = true,
                None if key.text().starts_with('$') => {}
                None => warnings.push(keys::unknown_key(key, owner, self.known.iter().copied())),
            }
        }
        file.warn(warnings);
        Ok(())
    }
}
