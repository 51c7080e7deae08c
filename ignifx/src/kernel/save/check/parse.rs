//! Reading a manifest, which may have been through an editor or a merge.

use std::collections::{BTreeMap, btree_map};
use std::fmt::Display;
use std::rc::Rc;
use std::str::FromStr;

use super::manifest::{Coroutine, Fields, Manifest, Subsystem, Type, Yield};
use super::text::{HEADER, NONE, ROLES, VERSION, checksum};
use crate::capture::{Data, Shape};
use crate::kernel::save::coroutines::dry_run;
use crate::{Code, Error, Result};

const MAX_DEPTH: usize = 64;

pub(super) fn damaged(line: usize, how: impl Display) -> Error {
    let message = format!(
        "line {line}: this save manifest is damaged: {how}; restore the file that the release wrote"
    );
    Error::new(Code::BAD_MANIFEST, message)
}

struct Parser<'a> {
    /// Those still to come, the next one last, with their numbers.
    lines: Vec<(usize, &'a str)>,
    number: usize,
    /// What is left of the current line.
    rest: &'a str,
    /// The names of shapes that have been used, and where.
    used: Vec<(usize, String)>,
}

impl Manifest {
    pub fn parse(text: &str) -> Result<Self> {
        let lines = (1..).zip(text.trim_start_matches('\u{feff}').lines().map(str::trim));
        let mut lines =
            Vec::from_iter(lines.filter(|it| !it.1.is_empty() && !it.1.starts_with('#')));
        lines.reverse();
        let parser = &mut Parser { lines, number: 1, rest: "", used: Vec::new() };
        parser.header()?;
        let mut manifest = Self::default();
        while !parser.next_is("end")? {
            parser.entry(&mut manifest)?;
        }
        parser.end_line()?;
        if let Some(&(line, _)) = parser.lines.last() {
            return Err(damaged(line, "it goes on after its `end`"));
        }
        match parser.used.iter().find(|(_, name)| !manifest.shapes.contains_key(name)) {
            Some((line, name)) => Err(damaged(*line, format_args!("nothing defines `{name}`"))),
            None => Ok(manifest),
        }
    }
}

impl Parser<'_> {
    fn error(&self, how: impl Display) -> Error {
        damaged(self.number, how)
    }

    fn header(&mut self) -> Result {
        let is_ours = self.next_is("ignifx")?
            && HEADER.split(' ').skip(1).all(|word| self.word().is_ok_and(|it| it == word));
        if !is_ours {
            return Err(self.unexpected(&format!("`{HEADER} {VERSION}`")));
        }
        match self.number()? {
            0 => Err(self.error("there is no version 0")),
            version if version > VERSION => {
                let message = format!(
                    "this save manifest has format version {version}, and this build reads up to \
                     {VERSION}; update ignifx"
                );
                Err(Error::new(Code::SAVE_TOO_NEW, message))
            }
            _ => Ok(()),
        }
    }

    fn entry(&mut self, manifest: &mut Manifest) -> Result {
        let line = self.lines.last().map_or(self.number, |it| it.0);
        for (role, keyword) in ROLES {
            if self.next_is(keyword)? {
                let (name, version) = (self.word()?, self.number()?);
                let of = Type { role, version, fields: self.fields("field")? };
                return insert(line, &mut manifest.types, name, of);
            }
        }
        if manifest.game.is_none() && self.next_is("game")? {
            manifest.game = Some(self.word()?);
            Ok(())
        } else if self.next_is("function")? {
            insert(line, &mut manifest.functions, self.name()?, self.word()?)
        } else if self.next_is("subsystem")? {
            insert(line, &mut manifest.subsystems, self.word()?, self.subsystem()?)
        } else if self.next_is("coroutine")? {
            insert(line, &mut manifest.coroutines, self.name()?, self.coroutine()?)
        } else if self.next_is("struct")? {
            let (name, shape) = (self.word()?, Shape::Record(self.fields("field")?));
            insert(line, &mut manifest.shapes, name, Rc::new(shape))
        } else if self.next_is("enum")? {
            let contents = |it: &mut Self| (!it.rest.is_empty()).then(|| it.shape(0)).transpose();
            let (name, shape) = (self.word()?, Shape::Enum(self.keyed("variant", contents)?));
            insert(line, &mut manifest.shapes, name, Rc::new(shape))
        } else if self.next_is("value")? {
            insert(line, &mut manifest.shapes, self.word()?, Rc::new(self.shape(0)?))
        } else if self.next_is("build")? {
            manifest.build += &(self.words()?.join("\t") + "\n");
            Ok(())
        } else {
            Err(self.unexpected("an entry, or `end`"))
        }
    }

    fn subsystem(&mut self) -> Result<Subsystem> {
        let state = self.next_is("state")?.then(|| self.shape(0)).transpose()?;
        let mut names = Vec::new();
        while self.next_is("names")? {
            names.push(self.words()?);
        }
        Ok(Subsystem { state, names })
    }

    fn coroutine(&mut self) -> Result<Coroutine> {
        let (line, function, run, sum) = (self.number, self.word()?, self.word()?, self.word()?);
        let (arguments, mut outline) = (self.fields("argument")?, String::new());
        while self.next_is("outline")? {
            outline += &(self.words()?.join(" ") + "\n");
        }
        let count = dry_run::count_yields(&outline).filter(|_| checksum(&outline) == sum);
        let Some(count) = count.filter(|_| ["started", "yielded"].contains(&&*run)) else {
            let edited = || damaged(line, "this coroutine's outline has been edited");
            return Err(self.conflict().unwrap_or_else(edited));
        };
        let mut yields = BTreeMap::new();
        loop {
            let has_wait = self.next_is("yield")?;
            if !has_wait && !self.next_is("checkpoint")? {
                let can_start = run == "started";
                return Ok(Coroutine { function, can_start, outline, arguments, yields });
            }
            let (line, number) = (self.number, self.number()?);
            if !(1..=count).contains(&(number as usize)) {
                return Err(self.error(format_args!("the outline has no yield {number}")));
            }
            let wait = has_wait.then(|| self.shape(0)).transpose()?;
            insert(line, &mut yields, number, Yield { wait, locals: self.fields("local")? })?;
        }
    }

    fn fields(&mut self, keyword: &str) -> Result<Fields> {
        self.keyed(keyword, |it| it.shape(0))
    }

    /// The lines that follow with this keyword, each of which has a key of its own.
    fn keyed<T>(
        &mut self,
        keyword: &str,
        read: impl Fn(&mut Self) -> Result<T>,
    ) -> Result<Vec<(String, T)>> {
        let (mut all, mut keys) = (Vec::new(), BTreeMap::new());
        while self.next_is(keyword)? {
            let key = self.word()?;
            insert(self.number, &mut keys, key.clone(), ())?;
            all.push((key, read(self)?));
        }
        Ok(all)
    }

    fn shape(&mut self, depth: usize) -> Result<Shape> {
        if depth > MAX_DEPTH {
            return Err(self.error("a type is nested too deeply"));
        }
        let inner = |parser: &mut Self| parser.shape(depth + 1);
        let word = self.word()?;
        Ok(match &*word {
            "option" => Shape::Optional(inner(self)?.into()),
            "list" => Shape::List(inner(self)?.into()),
            "array" => Shape::Array(self.number()?, inner(self)?.into()),
            "map" => Shape::Map(inner(self)?.into(), inner(self)?.into()),
            "(" => Shape::Tuple(self.until(")", inner)?),
            "{" => Shape::Record(self.until("}", |it| Ok((it.word()?, inner(it)?)))?),
            "scalar" => Shape::Scalar(self.examples()?),
            "opaque" => Shape::Opaque(self.examples()?.pop()),
            "coroutine" => self.name().map(|(owner, name)| Shape::Coroutine(owner, name))?,
            _ => {
                self.used.push((self.number, word.clone()));
                Shape::Named(word)
            }
        })
    }

    fn until<T>(&mut self, end: &str, read: impl Fn(&mut Self) -> Result<T>) -> Result<Vec<T>> {
        let mut all = Vec::new();
        while self.rest.split_whitespace().next() != Some(end) {
            all.push(read(self)?);
        }
        self.word().map(|_| all)
    }

    fn examples(&mut self) -> Result<Vec<Data>> {
        let all: Vec<serde_json::Value> = serde_json::from_str(&self.word()?)
            .map_err(|_| self.error("the examples are not a JSON list"))?;
        Ok(all.iter().map(|json| Data::from_json(json, &Data::Null)).collect())
    }

    fn name(&mut self) -> Result<(Option<String>, String)> {
        Ok((Some(self.word()?).filter(|owner| owner != NONE), self.word()?))
    }

    fn number<T: FromStr>(&mut self) -> Result<T> {
        let word = self.word()?;
        word.parse().map_err(|_| self.error(format_args!("expected a number, but it has `{word}`")))
    }

    fn words(&mut self) -> Result<Vec<String>> {
        std::iter::from_fn(|| (!self.rest.is_empty()).then(|| self.word())).collect()
    }

    fn word(&mut self) -> Result<String> {
        let (word, length) = if self.rest.starts_with('"') {
            let mut strings = serde_json::Deserializer::from_str(self.rest).into_iter::<String>();
            (strings.next().and_then(Result::ok), strings.byte_offset())
        } else {
            let word = self.rest.split_whitespace().next();
            (word.map(str::to_owned), word.map_or(0, str::len))
        };
        let word = word.ok_or_else(|| self.error("the line is cut short"))?;
        self.rest = self.rest[length..].trim_start();
        Ok(word)
    }

    /// Goes on to the next line, if that begins with `keyword`.
    fn next_is(&mut self, keyword: &str) -> Result<bool> {
        self.end_line()?;
        let line = self.lines.pop_if(|(_, line)| line.split_whitespace().next() == Some(keyword));
        let Some((number, line)) = line else { return Ok(false) };
        (self.number, self.rest) = (number, line[keyword.len()..].trim_start());
        Ok(true)
    }

    fn end_line(&self) -> Result {
        match self.rest.split_whitespace().next() {
            Some(word) => Err(self.error(format_args!("`{word:.40}` does not belong there"))),
            None => Ok(()),
        }
    }

    fn unexpected(&self, expected: &str) -> Error {
        self.conflict().unwrap_or_else(|| match self.lines.last() {
            Some((number, line)) => {
                damaged(*number, format_args!("expected {expected}, but it has `{line:.40}`"))
            }
            None => self.error("it is cut short"),
        })
    }

    fn conflict(&self) -> Option<Error> {
        let markers = ["<<<<<<<", "|||||||", "=======", ">>>>>>>"];
        let line = self.lines.last().filter(|it| markers.iter().any(|at| it.1.starts_with(at)))?;
        Some(damaged(line.0, "it has a merge conflict"))
    }
}

fn insert<K: Ord, V>(line: usize, all: &mut BTreeMap<K, V>, key: K, value: V) -> Result {
    let btree_map::Entry::Vacant(entry) = all.entry(key) else {
        return Err(damaged(line, "this is listed twice"));
    };
    entry.insert(value);
    Ok(())
}
