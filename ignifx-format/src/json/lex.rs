//! Tokens. Punctuation, plain strings and plain numbers are nearly all of a scene, and are read
//! here. Everything else, from escapes and comments to mistakes, goes to `jsonc-parser`.

use jsonc_parser::errors::ParseError;
use jsonc_parser::{Scanner, ScannerOptions, tokens};

const OPTIONS: ScannerOptions = ScannerOptions {
    allow_single_quoted_strings: false,
    allow_hexadecimal_numbers: false,
    allow_unary_plus_numbers: true,
    allow_bare_decimal_point_numbers: true,
    allow_non_finite_numbers: false,
    allow_extended_string_escapes: false,
};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Token {
    OpenBrace,
    CloseBrace,
    OpenBracket,
    CloseBracket,
    Comma,
    Colon,
    Null,
    False,
    True,
    Number,
    Text,
    /// A string with escapes, whose value is in [`Lexer::unescaped`].
    Escaped,
    Word,
    Comment,
    End,
    /// No token at all, for the reason in [`Lexer::error`].
    Bad,
}

pub(super) struct Lexer<'a> {
    text: &'a str,
    /// Where the latest token starts and ends.
    pub start: usize,
    pub end: usize,
    pub unescaped: String,
    /// Its range counts from `start`.
    pub error: Option<ParseError>,
}

const EACH_BYTE: u64 = u64::from_le_bytes([1; 8]);

impl<'a> Lexer<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { text, start: 0, end: 0, unescaped: String::new(), error: None }
    }

    #[inline(always)]
    pub fn next(&mut self) -> Token {
        let (bytes, mut at) = (self.text.as_bytes(), self.end);
        let (token, end) = loop {
            let token = match bytes.get(at) {
                Some(b' ' | b'\r' | b'\t') => {
                    at += 1;
                    continue;
                }
                Some(b'\n') => {
                    at = after_indent(bytes, at + 1);
                    continue;
                }
                Some(b'"') if let Some(end) = plain_string(bytes, at + 1) => {
                    break (Token::Text, end);
                }
                Some(b'-' | b'0'..=b'9') if let Some(end) = plain_number(bytes, at) => {
                    break (Token::Number, end);
                }
                Some(b',') => Token::Comma,
                Some(b':') => Token::Colon,
                Some(b'{') => Token::OpenBrace,
                Some(b'}') => Token::CloseBrace,
                Some(b'[') => Token::OpenBracket,
                Some(b']') => Token::CloseBracket,
                _ => return self.scan(at),
            };
            break (token, at + 1);
        };
        (self.start, self.end) = (at, end);
        token
    }

    #[inline(never)]
    fn scan(&mut self, at: usize) -> Token {
        let mut scanner = Scanner::new(&self.text[at..], &OPTIONS);
        let scanned = scanner.scan();
        (self.start, self.end) = (at + scanner.token_start(), at + scanner.token_end());
        match scanned {
            Ok(None) => Token::End,
            Ok(Some(token)) => match token {
                tokens::Token::OpenBrace => Token::OpenBrace,
                tokens::Token::CloseBrace => Token::CloseBrace,
                tokens::Token::OpenBracket => Token::OpenBracket,
                tokens::Token::CloseBracket => Token::CloseBracket,
                tokens::Token::Comma => Token::Comma,
                tokens::Token::Colon => Token::Colon,
                tokens::Token::Null => Token::Null,
                tokens::Token::Boolean(false) => Token::False,
                tokens::Token::Boolean(true) => Token::True,
                tokens::Token::Number(_) => Token::Number,
                tokens::Token::Word(_) => Token::Word,
                tokens::Token::CommentLine(_) | tokens::Token::CommentBlock(_) => Token::Comment,
                tokens::Token::String(text) => {
                    self.unescaped = text.into_owned();
                    Token::Escaped
                }
            },
            Err(error) => {
                (self.start, self.error) = (at, Some(error));
                Token::Bad
            }
        }
    }
}

#[inline(always)]
fn eight(bytes: &[u8], at: usize) -> Option<u64> {
    Some(u64::from_le_bytes(*bytes.get(at..)?.first_chunk()?))
}

#[inline(always)]
fn after_indent(bytes: &[u8], mut at: usize) -> usize {
    while let Some(word) = eight(bytes, at) {
        let spaces = (word ^ (EACH_BYTE * u64::from(b' '))).trailing_zeros() as usize / 8;
        at += spaces;
        if spaces < 8 {
            break;
        }
    }
    at
}

/// The end of the string whose text begins `at`, if it has no escape and is not at the very end.
#[inline(always)]
fn plain_string(bytes: &[u8], mut at: usize) -> Option<usize> {
    // The lowest bit that is set lies in the first byte that equals `byte`.
    let find = |word: u64, byte: u8| {
        let differences = word ^ (EACH_BYTE * u64::from(byte));
        differences.wrapping_sub(EACH_BYTE) & !differences & (EACH_BYTE << 7)
    };
    loop {
        let word = eight(bytes, at)?;
        let found = find(word, b'"') | find(word, b'\\');
        if found != 0 {
            at += found.trailing_zeros() as usize / 8;
            return (bytes[at] == b'"').then_some(at + 1);
        }
        at += 8;
    }
}

/// The end of the number that begins `at`, if it is digits with at most a sign and a fraction.
#[inline(always)]
fn plain_number(bytes: &[u8], at: usize) -> Option<usize> {
    let digits = |from: usize| {
        let count = bytes[from..].iter().take_while(|byte| byte.is_ascii_digit()).count();
        (count > 0).then_some(from + count)
    };
    let first = at + usize::from(bytes[at] == b'-');
    let mut end = digits(first).filter(|end| bytes[first] != b'0' || *end == first + 1)?;
    if bytes.get(end) == Some(&b'.') {
        end = digits(end + 1)?;
    }
    bytes.get(end).filter(|next| !next.is_ascii_alphabetic()).map(|_| end)
}
