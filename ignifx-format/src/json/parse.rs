//! The grammar, over `jsonc-parser`'s tokens. That crate's own tree is too large for big scenes.

use std::borrow::Cow;
use std::sync::Arc;

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use rustc_hash::FxHashSet;

use super::{Comment, Json, NodeId, Place, Slot, tag};
use crate::{Problem, Problems, Source, code, limits};

const FINITE: &str = "a number must be finite";

const OPTIONS: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: true,
    allow_bare_decimal_point_numbers: true,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

impl Json {
    /// Parses `source`. A syntax error ends the reading and gives `None`; after a repeated key,
    /// which is an error too, it goes on.
    pub fn parse(source: Arc<Source>, problems: &mut Problems) -> Option<Self> {
        let text = source.text();
        problems.take(Source::check_size(source.name(), text.len() as u64))?;
        let mut slots = Vec::with_capacity(text.len() / 8 + 2);
        slots.push(Slot::new(tag::NULL, 0, 0));
        let json = Self { source: source.clone(), slots, unescaped: vec![], comments: vec![] };
        let mut parser = Parser {
            scanner: Scanner::new(text, &OPTIONS),
            text,
            json,
            keys: Vec::new(),
            last_value: None,
            placed_comments: 0,
            problems,
        };
        match parser.file() {
            Ok(()) => Some(parser.json),
            Err(problem) => {
                problems.push(*problem);
                None
            }
        }
    }
}

type Step<T = ()> = Result<T, Box<Problem>>;

struct Parser<'a> {
    scanner: Scanner<'a>,
    text: &'a str,
    json: Json,
    /// The keys of the objects that are open, with their slots.
    keys: Vec<(Cow<'a, str>, usize)>,
    /// The value that a comment on the same line would be beside, and where that value ends.
    last_value: Option<(usize, usize)>,
    /// Comments from this index on wait for what follows them.
    placed_comments: usize,
    problems: &'a mut Problems,
}

impl<'a> Parser<'a> {
    fn file(&mut self) -> Step {
        let first = self.token()?;
        self.value(first, 0)?;
        if self.token()?.is_some() {
            return Err(self.unexpected("the end of the file"));
        }
        self.place_comments(1, Place::Below);
        Ok(())
    }

    #[inline(always)]
    fn token(&mut self) -> Step<Option<Token<'a>>> {
        loop {
            match self.scanner.scan() {
                Ok(Some(Token::CommentLine(_) | Token::CommentBlock(_))) => self.comment(),
                Ok(token) => return Ok(token),
                Err(error) => return Err(self.bad_token(&error)),
            }
        }
    }

    fn value(&mut self, token: Option<Token<'a>>, depth: usize) -> Step {
        let index = self.json.slots.len();
        self.place_comments(index, Place::Above);
        match token {
            Some(Token::Null) => self.scalar(tag::NULL),
            Some(Token::Boolean(value)) => self.scalar(if value { tag::TRUE } else { tag::FALSE }),
            Some(Token::Number(_)) => self.scalar(tag::NUMBER),
            Some(Token::String(text)) => self.string(&text),
            Some(Token::OpenBracket) => self.container(tag::LIST, depth)?,
            Some(Token::OpenBrace) => self.container(tag::OBJECT, depth)?,
            _ => return Err(self.unexpected("a value")),
        }
        self.last_value = Some((index, self.scanner.token_end()));
        Ok(())
    }

    #[inline]
    fn scalar(&mut self, tag: u32) {
        let start = self.scanner.token_start();
        self.json.slots.push(Slot::new(tag, start, self.scanner.token_end() - start));
    }

    #[inline]
    fn string(&mut self, text: &str) {
        let (start, end) = (self.scanner.token_start(), self.scanner.token_end());
        // An escape is always longer than what it stands for.
        if text.len() + 2 == end - start {
            return self.scalar(tag::TEXT);
        }
        self.json.slots.push(Slot::new(tag::ESCAPED, start, self.json.unescaped.len()));
        self.json.unescaped.push((text.into(), end as u32));
    }

    fn container(&mut self, tag: u32, depth: usize) -> Step {
        if depth == limits::JSON_DEPTH {
            let message = format!("arrays and objects are nested more than {depth} deep");
            return Err(Box::new(self.at_token(code::LIMIT, message)));
        }
        let (index, start) = (self.json.slots.len(), self.scanner.token_start());
        let (is_object, first_key) = (tag == tag::OBJECT, self.keys.len());
        self.json.slots.push(Slot::new(tag, start, 0));
        self.last_value = None;
        loop {
            match self.token()? {
                Some(Token::CloseBrace) if is_object => break,
                Some(Token::CloseBracket) if !is_object => break,
                Some(Token::String(key)) if is_object => self.member(key, depth)?,
                _ if is_object => return Err(self.unexpected("a key in double quotes")),
                token => self.value(token, depth + 1)?,
            }
            match self.token()? {
                Some(Token::Comma) => {}
                Some(Token::CloseBrace) if is_object => break,
                Some(Token::CloseBracket) if !is_object => break,
                _ if is_object => return Err(self.unexpected("`,` or `}`")),
                _ => return Err(self.unexpected("`,` or `]`")),
            }
        }
        self.json.slots[index] = Slot::new(tag, start, self.json.slots.len());
        self.place_comments(index, Place::Inside);
        self.close_keys(first_key);
        Ok(())
    }

    #[inline]
    fn member(&mut self, key: Cow<'a, str>, depth: usize) -> Step {
        let slot = self.json.slots.len();
        self.string(&key);
        self.keys.push((key, slot));
        self.last_value = None;
        if !matches!(self.token()?, Some(Token::Colon)) {
            return Err(self.unexpected("`:`"));
        }
        let token = self.token()?;
        self.value(token, depth + 1)
    }

    fn close_keys(&mut self, first: usize) {
        let keys = &self.keys[first..];
        let mut seen = FxHashSet::default();
        for (at, (key, slot)) in keys.iter().enumerate() {
            let repeated = if keys.len() > 16 {
                !seen.insert(key)
            } else {
                keys[..at].iter().any(|(earlier, _)| earlier == key)
            };
            if repeated {
                let node = self.json.node(NodeId::new(*slot));
                let message = format!("the key `{key}` is repeated, so its value is ambiguous");
                self.problems.push(node.error(code::REPEATED_KEY, message).suggest("keep one"));
            }
        }
        self.keys.truncate(first);
    }

    #[cold]
    fn comment(&mut self) {
        let span = self.scanner.token_start()..self.scanner.token_end();
        let beside =
            self.last_value.filter(|(_, end)| !self.text[*end..span.start].contains(['\n', '\r']));
        let anchor = NodeId::new(beside.map_or(0, |(index, _)| index));
        self.last_value = beside.map(|(index, _)| (index, span.start));
        self.json.comments.push(Comment { span, anchor, place: Place::Beside });
        if beside.is_some() {
            self.placed_comments = self.json.comments.len();
        }
    }

    #[inline]
    fn place_comments(&mut self, index: usize, place: Place) {
        for comment in &mut self.json.comments[self.placed_comments..] {
            (comment.anchor, comment.place) = (NodeId::new(index), place);
        }
        self.placed_comments = self.json.comments.len();
    }

    fn at_token(&self, code: u16, message: String) -> Problem {
        let span = self.scanner.token_start()..self.scanner.token_end();
        Problem::error(code, &self.json.source, span, message)
    }

    #[cold]
    fn unexpected(&self, expected: &str) -> Box<Problem> {
        let (before, rest) = self.text.split_at(self.scanner.token_start());
        let token = self.scanner.token();
        let found = match &token {
            None => "the end of the file".to_owned(),
            Some(Token::String(_)) => "a string".to_owned(),
            Some(token) => format!("`{:.60}`", token.as_str()),
        };
        let after_digit = |text: &str| text.ends_with(|last: char| last.is_ascii_digit());
        let suggestion = match token {
            None if before.trim().is_empty() => Some("the file is empty"),
            None => Some("a bracket is not closed, or the file was cut short"),
            Some(Token::Number(_)) if before.strip_suffix(',').is_some_and(after_digit) => {
                Some("write a number with a decimal point, not a comma")
            }
            Some(Token::Number(_)) if after_digit(before) => Some("leave out the leading zero"),
            Some(Token::Word("NaN" | "Infinity")) => Some(FINITE),
            Some(Token::Word(_)) if after_digit(before) => Some("a number takes no unit or suffix"),
            Some(Token::Word("True" | "False" | "Null" | "TRUE" | "FALSE" | "NULL")) => {
                Some("write it in lower case")
            }
            Some(Token::Word(_)) => Some("put text in double quotes"),
            _ if expected.starts_with("`,`") && !rest.starts_with([']', '}', ':']) => {
                Some("a comma is missing before this")
            }
            _ => None,
        };
        let problem = self.at_token(code::SYNTAX, format!("expected {expected}, found {found}"));
        Box::new(problem.maybe_suggest(suggestion.map(str::to_owned)))
    }

    #[cold]
    fn bad_token(&self, error: &ParseError) -> Box<Problem> {
        let start = self.text.floor_char_boundary(error.range().start);
        let span = start..self.text.ceil_char_boundary(error.range().end.max(start));
        let rest = &self.text[start..];
        let suggestion = match error.kind() {
            ParseErrorKind::String(_) if rest.starts_with('\\') => {
                Some("in a path write `/`; elsewhere a backslash is written `\\\\`")
            }
            _ if rest.starts_with(['\'', '“', '”', '„']) => {
                Some("use straight double quotes")
            }
            _ if ["NaN", "Infinity", "-Infinity"].iter().any(|it| rest.starts_with(it)) => {
                Some(FINITE)
            }
            _ if rest.starts_with("```") => Some("take out the Markdown fence around the JSON"),
            _ if rest.starts_with("<<<<<<<") => Some("resolve the merge conflict"),
            _ if rest.starts_with('#') => Some("a comment begins with `//`; a colour needs quotes"),
            _ if rest.starts_with(char::is_alphabetic) => {
                Some("put text in double quotes; the bare words are `true`, `false` and `null`")
            }
            _ => None,
        };
        let mut message = error.kind().to_string();
        if let Some(initial) = message.get_mut(..1) {
            initial.make_ascii_lowercase();
        }
        if matches!(error.kind(), ParseErrorKind::UnexpectedToken) {
            message = format!(
                "unexpected `{:.60}`",
                self.text[span.clone()].replace(char::is_control, "\u{fffd}")
            );
        }
        let problem = Problem::error(code::SYNTAX, &self.json.source, span, message);
        Box::new(problem.maybe_suggest(suggestion.map(str::to_owned)))
    }
}
