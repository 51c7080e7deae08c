//! Finds the plain impl block that a `coroutine!` is in.
//!
//! The entry that registers a coroutine is an item of its own, where `Self` means nothing, and a
//! macro is not given the code around it. So this looks in the source file. Where that gives no sure
//! answer, as in the output of another macro, the coroutine is found by its calls, as a generic one is.

use std::cell::RefCell;

use proc_macro2::{Delimiter, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::ItemImpl;

use crate::syntax::{is_mark, is_word};

/// For each `fn` in a `coroutine!` in an impl block, its offset in the file and the block's header.
type Headers = Vec<(usize, String)>;

thread_local! {
    /// The text of the file that was last looked at, since its other coroutines come next.
    static LAST: RefCell<(String, Headers)> = RefCell::default();
}

/// The block, without its members, of the coroutine whose `fn` is at `keyword`.
pub fn block(keyword: Span) -> Option<ItemImpl> {
    let keyword = proc_macro::is_available().then(|| keyword.unwrap())?;
    let path = keyword.local_file().filter(|path| path.extension().is_some_and(|it| it == "rs"))?;
    let text = std::fs::read_to_string(path).ok()?;
    let lines = text.split_inclusive('\n').take(keyword.line().checked_sub(1)?);
    let line: usize = lines.map(str::len).sum();
    let offset = line + text[line..].char_indices().nth(keyword.column().checked_sub(1)?)?.0;
    let header = LAST.with_borrow_mut(|last| {
        if last.0 != text {
            *last = (text.clone(), headers(&text));
        }
        last.1.iter().find(|(at, _)| *at == offset).map(|(_, header)| header.clone())
    });
    syn::parse_str(&header?).ok()
}

fn headers(text: &str) -> Headers {
    // Tokens that are made from text have no positions, so each `fn` is followed by its own.
    let (mut numbered, mut found) = (String::new(), Vec::new());
    let mut offset = 0;
    for piece in text.split_inclusive("fn ") {
        offset += piece.len();
        numbered.push_str(piece);
        if piece.ends_with("fn ") {
            numbered.push_str(&format!("{} ", offset - "fn ".len()));
        }
    }
    search(numbered.parse().unwrap_or_default(), None, &mut found);
    found
}

fn search(tokens: TokenStream, header: Option<&str>, found: &mut Headers) {
    let (tokens, mut item_start) = (Vec::from_iter(tokens), 0);
    for (at, token) in tokens.iter().enumerate() {
        let TokenTree::Group(group) = token else {
            item_start = if is_mark(token, ';') { at + 1 } else { item_start };
            continue;
        };
        let item = &tokens[item_start..at];
        match item {
            [.., name, bang] if is_mark(bang, '!') && is_word(name, "coroutine") => {
                let inside = Vec::from_iter(group.stream());
                let functions = inside.windows(2).filter(|pair| is_word(&pair[0], "fn"));
                let offsets = functions.filter_map(|pair| pair[1].to_string().parse().ok());
                found.extend(offsets.filter_map(|offset| Some((offset, header?.to_owned()))));
            }
            // What another macro does with its input is not known.
            [.., TokenTree::Ident(_), bang] | [.., bang, TokenTree::Ident(_)]
                if is_mark(bang, '!') => {}
            _ if group.delimiter() == Delimiter::Brace => {
                let block = item.iter().any(|token| is_word(token, "impl")).then(|| {
                    let block = syn::parse2(quote!(#(#item)* {})).ok()?;
                    Some(ItemImpl { attrs: Vec::new(), ..block }.to_token_stream().to_string())
                });
                search(group.stream(), block.flatten().as_deref(), found);
            }
            _ => {}
        }
        let is_inner_attribute = matches!(item, [hash, _] if is_mark(hash, '#'));
        if group.delimiter() == Delimiter::Brace || is_inner_attribute {
            item_start = at + 1;
        }
    }
}
