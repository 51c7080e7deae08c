//! The two forms of a coroutine, and what their parameters stand for.

use proc_macro2::{Delimiter, Ident, Span, TokenStream, TokenTree};
use quote::{ToTokens, quote};
use syn::parse::{ParseStream, Parser};
use syn::{
    Attribute, Block, ExprClosure, FnArg, Pat, PatType, ReceiverKind, ReturnType, Safety,
    Signature, Token, Type, Visibility, parse_quote,
};

use super::borrows::arguments::BorrowedArgument;
use super::errors::{self, ErrorKind};
use super::machine::Built;
use super::naming::{self, SaveAttributes};
use super::{editor, read_only, recursion, syntax};
use crate::diagnostic::message;
use crate::siblings::Sibling;

/// How `return` and `?` leave the step function. Each is a type in the runtime.
#[derive(Clone, Copy, PartialEq)]
pub enum Exit {
    Unit,
    Fallible,
    Plain,
}

/// A parameter that is lent afresh to every arm.
pub struct Lent {
    pub pattern: Pat,
    pub ty: Type,
}

impl Lent {
    fn referent(&self) -> &Type {
        match syntax::bare_type(&self.ty) {
            Type::Reference(reference) => &reference.elem,
            other => other,
        }
    }
}

enum Form {
    Named {
        attrs: Vec<Attribute>,
        visibility: Visibility,
        signature: Box<Signature>,
        has_body: bool,
    },
    Closure {
        capture: Option<Token![move]>,
    },
}

pub struct Declaration {
    form: Form,
    pub krate: TokenStream,
    /// Of its name, or of the start of the closure.
    pub span: Span,
    pub save_attrs: SaveAttributes,
    pub saving: naming::Form,
    pub script: Option<Lent>,
    pub context: Option<Lent>,
    pub siblings: Vec<Sibling>,
    /// The coroutines that it calls, and that lead back to it.
    recursive_calls: Vec<Ident>,
    /// The arguments: what the caller's value is bound to, and the user's pattern for it.
    pub arguments: Vec<(Ident, PatType)>,
    pub borrowed: Vec<BorrowedArgument>,
    pub output: Type,
    pub exit: Exit,
    /// The body as it was written, which may not parse.
    pub source: TokenStream,
    pub outline: String,
    body: Option<syn::Result<Block>>,
    errors: Vec<syn::Error>,
}

impl Declaration {
    pub fn parse(krate: TokenStream, input: TokenStream) -> syn::Result<Self> {
        (|input: ParseStream| Self::read(krate, input)).parse2(input)
    }

    fn read(krate: TokenStream, input: ParseStream) -> syn::Result<Self> {
        let (mut attrs, mut errors) = (input.call(Attribute::parse_outer)?, Vec::new());
        let mut save_attrs = SaveAttributes::take(&mut attrs, &mut errors);
        let recursive_calls = recursion::take_markers(&mut attrs);
        let (span, tokens) = (input.span(), input.cursor().token_stream());
        save_attrs.note_source(&attrs, tokens.clone());
        let mut this = if input.peek(Token![|]) || input.peek(Token![move]) {
            let message = "the only attribute of a coroutine closure is `#[transient]`";
            errors.extend(attrs.first().map(|attr| ErrorKind::SIGNATURE.at(attr, message)));
            Self::closure(krate, editor::split_closure(input)?)
        } else {
            Self::named(krate, attrs, input)?
        };
        (this.span, this.saving) = match &this.form {
            Form::Named { signature, .. } => {
                (signature.ident.span(), naming::Form::of(&save_attrs, Some((signature, tokens))))
            }
            Form::Closure { .. } => (span, naming::Form::of(&save_attrs, None)),
        };
        errors.extend(save_attrs.saved.as_ref().and_then(|saved| this.saving.refusal(saved)));
        this.errors.extend(errors);
        Ok(Self { save_attrs, recursive_calls, ..this })
    }

    fn new(form: Form, krate: TokenStream, body: syn::Result<Block>) -> Self {
        Self {
            form,
            krate,
            span: Span::call_site(),
            save_attrs: SaveAttributes::default(),
            saving: naming::Form::Closure,
            script: None,
            context: None,
            siblings: Vec::new(),
            recursive_calls: Vec::new(),
            arguments: Vec::new(),
            borrowed: Vec::new(),
            output: parse_quote!(()),
            exit: Exit::Unit,
            source: TokenStream::new(),
            outline: String::new(),
            body: Some(body),
            errors: Vec::new(),
        }
    }

    fn named(krate: TokenStream, attrs: Vec<Attribute>, input: ParseStream) -> syn::Result<Self> {
        let visibility = input.parse()?;
        if !syntax::mentions(input.cursor().token_stream(), "fn") {
            return Err(input.error(
                "IGX-2200: `coroutine!` takes a function, `fn name(&mut self, cx: &mut Ctx) { … }`, \
                 or a closure, `|this: &mut Self, cx| { … }`",
            ));
        }
        let signature: Signature = input.parse()?;
        let has_body = !input.peek(Token![;]);
        // The body is parsed apart, so that a syntax error in it leaves the function declared.
        let body = match input.parse()? {
            TokenTree::Group(body) if body.delimiter() != Delimiter::Parenthesis => body,
            TokenTree::Punct(end) if end.as_char() == ';' => {
                proc_macro2::Group::new(Delimiter::Brace, TokenStream::new())
            }
            other => return Err(ErrorKind::SIGNATURE.at(other, "expected the coroutine's body")),
        };
        let rest: TokenStream = input.parse()?;
        let form =
            Form::Named { attrs, visibility, signature: Box::new(signature.clone()), has_body };
        let mut this = Self::new(form, krate, syn::parse2(body.to_token_stream()));
        this.source = body.into_token_stream();
        if let Some(extra) = rest.into_iter().next() {
            this.refuse(extra, "expected another `fn`; a `coroutine!` holds nothing else");
        }
        this.check_qualifiers(&signature);
        for input in signature.inputs {
            match input {
                FnArg::Typed(parameter) => this.add_parameter(parameter),
                FnArg::Receiver(receiver) => {
                    let pattern = syntax::renamed_self(receiver.self_token.span);
                    let ty = match &receiver.kind {
                        ReceiverKind::Reference(_, _, mutability) => {
                            parse_quote!(&#mutability Self)
                        }
                        _ => {
                            this.refuse(&receiver, "a coroutine takes `&mut self` or `&self`");
                            parse_quote!(&mut Self)
                        }
                    };
                    this.script = Some(Lent { pattern: parse_quote!(#pattern), ty });
                }
            }
        }
        this.set_output(signature.output);
        Ok(this)
    }

    fn closure(krate: TokenStream, (closure, source): (ExprClosure, TokenStream)) -> Self {
        let ExprClosure { capture, inputs, output, .. } = closure;
        let body = editor::closure_body(source.clone());
        let mut this = Self { source, ..Self::new(Form::Closure { capture }, krate.clone(), body) };
        let count = inputs.len();
        for (position, pattern) in inputs.into_iter().enumerate() {
            this.add_parameter(match pattern {
                Pat::Type(typed) => typed,
                pattern if position + 1 < count => parse_quote!(#pattern: &mut Self),
                pattern => parse_quote!(#pattern: &mut #krate::Ctx),
            });
        }
        this.borrowed.clear();
        if let Some((_, extra)) = std::mem::take(&mut this.arguments).first() {
            let message = "a coroutine closure takes only its script and its context; \
                           capture other values with `move`";
            this.refuse(extra, message);
        }
        match (&output, &this.body) {
            (ReturnType::Default, Some(Ok(body))) if syntax::tries(body) => {
                this.set_output(parse_quote!(-> #krate::Result));
            }
            (ReturnType::Default, Some(Ok(body))) if !syntax::may_give_value(body) => {}
            (ReturnType::Default, _) => (this.output, this.exit) = (parse_quote!(_), Exit::Plain),
            _ => this.set_output(output),
        }
        this
    }

    fn refuse(&mut self, tokens: impl ToTokens, message: &str) {
        self.errors.push(ErrorKind::SIGNATURE.at(tokens, message));
    }

    fn check_qualifiers(&mut self, signature: &Signature) {
        let safety = !matches!(signature.safety, Safety::Default);
        let qualifiers = [
            signature.constness.to_token_stream(),
            signature.asyncness.to_token_stream(),
            safety.then_some(&signature.safety).to_token_stream(),
            signature.abi.to_token_stream(),
        ];
        for qualifier in qualifiers.into_iter().filter(|tokens| !tokens.is_empty()) {
            self.refuse(&qualifier, &format!("a coroutine is a plain `fn`; remove `{qualifier}`"));
        }
    }

    fn add_parameter(&mut self, mut parameter: PatType) {
        if let Some(cfg) = syntax::cfg(&parameter.attrs) {
            let message =
                "`#[cfg]` cannot remove a coroutine's parameter; put it on the whole `fn`";
            self.errors.push(ErrorKind::CFG.at(cfg, message));
        }
        let lent = || Some(Lent { pattern: (*parameter.pat).clone(), ty: (*parameter.ty).clone() });
        let leads = self.context.is_none() && self.arguments.is_empty();
        let is_first = leads && self.script.is_none() && self.siblings.is_empty();
        if let Type::Reference(reference) = syntax::bare_type(&parameter.ty) {
            let name = syntax::type_name(&reference.elem);
            let is_transform = name == "Transform" && reference.mutability.is_some();
            if matches!(name.as_str(), "Ctx" | "World") || is_transform {
                if self.context.is_some() && (is_transform || self.context_type() == "Transform") {
                    let message = "a coroutine takes either `cx` or its transform, and not both; \
                                   use `cx.transform_mut()`";
                    self.refuse(&parameter, message);
                } else if !leads {
                    let message = "the context comes once, straight after the script and before \
                                   the arguments";
                    self.refuse(&parameter, message);
                }
                self.context = lent();
                return;
            }
            let is_lent = reference.mutability.is_some() && reference.lifetime.is_none();
            if is_first && is_lent {
                self.script = lent();
                return;
            }
        }
        if let Some(sibling) = read_only::sibling(&parameter) {
            return self.add_sibling(sibling, &parameter.ty);
        }
        let refusal = self.copy_if_borrowed(&mut parameter).err();
        self.errors.extend(refusal);
        let name = match &*parameter.pat {
            Pat::Ident(pattern) => pattern.ident.clone(),
            _ => Ident::new(&format!("argument{}", self.arguments.len()), Span::call_site()),
        };
        self.arguments.push((name, parameter));
    }

    fn add_sibling(&mut self, sibling: Sibling, at: &Type) {
        let has_entity =
            self.script.is_some() || matches!(&*self.context_type(), "Ctx" | "Transform");
        let refusal = sibling.conflict(&self.siblings).or_else(|| {
            let what = "IGX-2136: this coroutine may run on the app, which has no siblings to lend";
            (!has_entity).then(|| (what.to_owned(), "take `cx: &mut Ctx` before it"))
        });
        let error = |(what, fix)| syn::Error::new_spanned(at, message(what, fix));
        self.errors.extend(refusal.map(error));
        self.siblings.push(sibling);
    }

    /// `Ctx`, `World`, `Transform` or nothing.
    pub fn context_type(&self) -> String {
        self.context.as_ref().map(|it| syntax::type_name(it.referent())).unwrap_or_default()
    }

    fn set_output(&mut self, output: ReturnType) {
        let ReturnType::Type(_, ty) = output else { return };
        let name = syntax::type_name(&ty);
        let tries = matches!(&self.body, Some(Ok(body)) if syntax::tries(body));
        self.exit = match syntax::bare_type(&ty) {
            Type::Tuple(tuple) if tuple.elems.is_empty() => Exit::Unit,
            _ if name == "Result" || name == "Option" || tries => Exit::Fallible,
            _ => Exit::Plain,
        };
        self.output = *ty;
    }

    /// The body, or every mistake found so far.
    pub fn take_body(&mut self) -> syn::Result<Block> {
        let body = self.body.take().unwrap_or_else(|| Ok(parse_quote!({})));
        errors::combine(self.errors.drain(..).chain(body.as_ref().err().cloned()))?;
        let body = body?;
        if self.saving.is_probed() {
            self.outline = super::outline::write(self, &body);
        }
        Ok(self.mark_sites(body))
    }

    pub fn name(&self) -> String {
        match &self.form {
            Form::Named { signature, .. } => syntax::plain(&signature.ident),
            Form::Closure { .. } => "closure".to_owned(),
        }
    }

    pub fn is_closure(&self) -> bool {
        matches!(self.form, Form::Closure { .. }) && self.saving != naming::Form::Named
    }

    /// The `move` of the step closure, if it has one.
    pub fn capture(&self) -> TokenStream {
        match &self.form {
            Form::Closure { capture } if self.is_closure() => capture.to_token_stream(),
            _ => quote!(move),
        }
    }

    /// The type that says what the coroutine can run on.
    pub fn host(&self) -> TokenStream {
        let krate = &self.krate;
        match (&self.script, &*self.context_type()) {
            (Some(script), _) => script.referent().into_token_stream(),
            (None, "Ctx" | "Transform") => quote!(#krate::coroutine::AnyScript),
            (None, _) => quote!(#krate::coroutine::Anywhere),
        }
    }

    /// Stands in for the machine after a mistake.
    fn stub(&self, boxed: Option<TokenStream>) -> TokenStream {
        let host = self.host();
        let output = match self.output {
            Type::Infer(_) => quote!(()),
            _ => self.output.to_token_stream(),
        };
        let names = self.arguments.iter().map(|(name, _)| name);
        let lent = self.script.iter().chain(&self.context).map(|lent| &lent.ty);
        let mut stub = quote!(__ignifx::stub::<#host, #output>() #boxed);
        if self.saving == naming::Form::Transient {
            stub = quote!(__ignifx::transient(#stub));
        }
        let siblings = self.siblings.iter().map(|sibling| &sibling.component);
        quote!(#(let _ = #names;)* #(let _: #lent;)* #(let _: &#siblings;)* #stub)
    }

    /// The function or expression that evaluates the machine, or that reports why there is none.
    pub fn around(&self, built: syn::Result<Built>) -> TokenStream {
        let (krate, host, output) = (&self.krate, self.host(), &self.output);
        let saved = self.save_attrs.saved.as_ref();
        let guarantee = saved.map(|_| quote!(+ #krate::__private::coroutine::Guaranteed));
        let captured = match &self.form {
            Form::Named { signature, .. } => self.captured_generics(&signature.generics),
            Form::Closure { .. } => Some(quote!()),
        };
        let body = captured.as_ref().map(
            |captured| quote!(impl #krate::coroutine::Body<#host, #output> #guarantee #captured),
        );
        let mut result = quote!(#krate::Coroutine<#host, #output, #body>);
        let (copies, boxed) = (self.copy_arguments(), body.is_none().then(|| quote!(.boxed())));
        let has_failed = built.is_err();
        // A trait boxes a coroutine that borrows, since it does not know its own generics.
        let fits_trait = self.save_attrs.trait_.is_some() && !self.borrowed.is_empty();
        let statements = match built {
            Ok(Built { items, machine }) => {
                let has_self = self
                    .script
                    .as_ref()
                    .is_some_and(|it| syntax::type_name(it.referent()) == "Self");
                let machine = recursion::box_calls(machine, &self.recursive_calls, has_self);
                let registered = self.registered(&quote!(#machine #boxed), &result);
                quote!(#items #copies #registered)
            }
            Err(error) => [error.into_compile_error(), self.stub(boxed)].into_iter().collect(),
        };
        let statements = if fits_trait && body.is_some() {
            result = quote!(#krate::Coroutine<#host, #output>);
            quote!(({ #statements }).boxed())
        } else {
            statements
        };
        let statements = self.with_plain_copy(krate, &statements);
        let block = quote!({
            use #krate::__private::coroutine as __ignifx;
            #statements
        });
        let Form::Named { attrs, visibility, signature, has_body } = &self.form else {
            return block;
        };
        let block = if *has_body || has_failed { block } else { quote!(;) };
        if self.saving == naming::Form::Transient {
            result = quote!(#krate::coroutine::WithOptions<#result>);
        }
        let Signature { fn_token, ident, generics, .. } = &**signature;
        let parameters = self.arguments.iter().enumerate().map(|(position, (name, _))| {
            let ty = self.written_type(position);
            quote!(#name: #ty)
        });
        let bounds = self.bounds(generics);
        quote! {
            #(#attrs)*
            // It is written as a method, and is given bounds beside its own.
            #[allow(clippy::self_named_constructors, clippy::multiple_bound_locations)]
            #visibility #fn_token #ident #generics(#(#parameters),*) -> #result #bounds #block
        }
    }
}
