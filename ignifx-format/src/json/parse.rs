//! The grammar, over the tokens of `jsonc-parser`'s scanner.

use std::borrow::Cow;
use std::sync::Arc;

use jsonc_parser::errors::{ParseError, ParseErrorKind};
use jsonc_parser::tokens::Token;
use jsonc_parser::{Scanner, ScannerOptions};
use rustc_hash::FxHashSet;

use super::{Comment, Json, NodeId, Place, Slot, tag};
use crate::{Problem, Problems, Source, Span, code, limits};

const OPTIONS: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: true,
    allow_bare_decimal_point_numbers: true,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

const FINITE: &str = "a number must be finite";

impl Json {
    /// Parses `source`. A syntax error ends the reading and gives `None`; after a repeated key,
    /// which is an error too, it goes on.
    pub fn parse(source: Arc<Source>, problems: &mut Problems) -> Option<Self> {
        let text = source.text();
        problems.take(Source::check_size(source.name(), text.len() as u64))?;
        let mut slots = Vec::with_capacity(text.len() / 8 + 2);
        slots.push(Slot::new(tag::NULL, 0, 0));
        let json = Self {
            source: source.clone(),
            slots,
            unescaped: vec![],
            comments: vec![],
            longest_list: 0,
        };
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
    /// The keys of the open objects, each after a cheap hash that rules out most repeats.
    keys: Vec<(u32, NodeId)>,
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
        match self.token()? {
            None => self.place_comments(1, Place::Below),
            other => return Err(self.unexpected(other, "the end of the file")),
        }
        self.json.comments.sort_by_key(|comment| comment.anchor);
        Ok(())
    }

    /// The next token other than a comment, or `None` at the end of the file.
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

    /// Where the latest token is.
    #[inline(always)]
    fn span(&self) -> Span {
        self.scanner.token_start()..self.scanner.token_end()
    }

    #[inline(always)]
    fn value(&mut self, token: Option<Token<'a>>, depth: usize) -> Step {
        let index = self.json.slots.len();
        self.place_comments(index, Place::Above);
        match token {
            Some(Token::Null) => self.scalar(tag::NULL),
            Some(Token::Boolean(false)) => self.scalar(tag::FALSE),
            Some(Token::Boolean(true)) => self.scalar(tag::TRUE),
            Some(Token::Number(_)) => self.scalar(tag::NUMBER),
            Some(Token::String(text)) => self.string(text),
            Some(Token::OpenBracket) => self.container::<false>(depth)?,
            Some(Token::OpenBrace) => self.container::<true>(depth)?,
            other => return Err(self.unexpected(other, "a value")),
        }
        self.last_value = Some((index, self.span().end));
        Ok(())
    }

    #[inline(always)]
    fn scalar(&mut self, tag: u32) {
        let Span { start, end } = self.span();
        self.json.slots.push(Slot::new(tag, start, end - start));
    }

    /// The scanner allocates only for a string that has escapes.
    #[inline(always)]
    fn string(&mut self, text: Cow<'a, str>) {
        let Cow::Owned(text) = text else { return self.scalar(tag::TEXT) };
        let Span { start, end } = self.span();
        self.json.slots.push(Slot::new(tag::ESCAPED, start, self.json.unescaped.len()));
        self.json.unescaped.push((text.into(), end as u32));
    }

    fn container<const IS_OBJECT: bool>(&mut self, depth: usize) -> Step {
        if depth == limits::JSON_DEPTH {
            let message = format!("arrays and objects are nested more than {depth} deep");
            return Err(Box::new(self.at_token(code::LIMIT, message)));
        }
        let (tag, expected) = match IS_OBJECT {
            true => (tag::OBJECT, "`,` or `}`"),
            false => (tag::LIST, "`,` or `]`"),
        };
        let (index, start, first_key) = (self.json.slots.len(), self.span().start, self.keys.len());
        self.json.slots.push(Slot::new(tag, start, 0));
        self.last_value = None;
        let mut length = 0;
        loop {
            match self.token()? {
                Some(Token::CloseBrace) if IS_OBJECT => break,
                Some(Token::CloseBracket) if !IS_OBJECT => break,
                token if IS_OBJECT => self.member(token, depth)?,
                token => self.value(token, depth + 1)?,
            }
            length += 1;
            match self.token()? {
                Some(Token::Comma) => {}
                Some(Token::CloseBrace) if IS_OBJECT => break,
                Some(Token::CloseBracket) if !IS_OBJECT => break,
                token => return Err(self.unexpected(token, expected)),
            }
        }
        self.json.slots[index] = Slot::new(tag, start, self.json.slots.len());
        self.place_comments(index, Place::Inside);
        if IS_OBJECT {
            self.close_keys(first_key);
        } else {
            self.json.longest_list = self.json.longest_list.max(length);
        }
        Ok(())
    }

    #[inline(always)]
    fn member(&mut self, key: Option<Token<'a>>, depth: usize) -> Step {
        let Some(Token::String(key)) = key else {
            return Err(self.unexpected(key, "a key in double quotes"));
        };
        let hash = (key.len() as u32) << 8 | u32::from(key.bytes().next().unwrap_or(0));
        self.keys.push((hash, NodeId::new(self.json.slots.len())));
        self.string(key);
        self.last_value = None;
        match self.token()? {
            Some(Token::Colon) => {}
            other => return Err(self.unexpected(other, "`:`")),
        }
        let token = self.token()?;
        self.value(token, depth + 1)
    }

    /// Reports the repeated keys of the object that has just ended.
    #[inline]
    fn close_keys(&mut self, first: usize) {
        let keys = &self.keys[first..];
        let is_alike = |at: usize| keys[..at].iter().any(|(earlier, _)| *earlier == keys[at].0);
        if keys.len() > 16 || (1..keys.len()).any(is_alike) {
            let mut seen = FxHashSet::default();
            for key in keys.iter().map(|(_, slot)| self.json.node(*slot)) {
                if !seen.insert(key.text()) {
                    let message =
                        format!("the key `{}` is repeated, so its value is ambiguous", key.text());
                    self.problems.push(key.error(code::REPEATED_KEY, message).suggest("keep one"));
                }
            }
        }
        self.keys.truncate(first);
    }

    #[cold]
    fn comment(&mut self) {
        let span = self.span();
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
        while let Some(comment) = self.json.comments.get_mut(self.placed_comments) {
            (comment.anchor, comment.place) = (NodeId::new(index), place);
            self.placed_comments += 1;
        }
    }

    fn at_token(&self, code: u16, message: String) -> Problem {
        Problem::error(code, &self.json.source, self.span(), message)
    }

    #[cold]
    fn unexpected(&self, token: Option<Token<'a>>, expected: &str) -> Box<Problem> {
        let (before, rest) = self.text.split_at(self.span().start);
        let written = &self.text[self.span()];
        let found = match token {
            None => "the end of the file".to_owned(),
            Some(Token::String(_)) => "a string".to_owned(),
            _ => format!("`{written:.60}`"),
        };
        let after_digit = |text: &str| text.ends_with(|last: char| last.is_ascii_digit());
        let suggestion = match token {
            None if before.trim().is_empty() => Some("the file is empty"),
            None => Some("a bracket is not closed, or the file was cut short"),
            Some(Token::Number(_)) if before.strip_suffix(',').is_some_and(after_digit) => {
                Some("write a number with a decimal point, not a comma")
            }
            Some(Token::Number(_)) if after_digit(before) => Some("leave out the leading zero"),
            Some(Token::Word(_)) if matches!(written, "NaN" | "Infinity") => Some(FINITE),
            Some(Token::Word(_)) if after_digit(before) => Some("a number takes no unit or suffix"),
            Some(Token::Word(_))
                if matches!(&*written.to_lowercase(), "true" | "false" | "null") =>
            {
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
        let span = start..self.text.ceil_char_boundary(start.max(error.range().end));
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
