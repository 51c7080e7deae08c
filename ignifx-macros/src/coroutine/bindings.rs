//! Variables: which are in scope, which need a slot, and how they are used.

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Attribute, Expr, Pat, PatIdent, Token, Type};

use super::borrows::provenance::Provenance;
use super::closures::Helper;
use super::errors::ErrorKind;
use super::examined::Examined;
use super::flow::{Event, LocalId};
use super::lowering::Lowering;
use super::placeholders::Placeholder;
use super::remaking::Remake;
use super::temporaries::{Class, Hint};
use super::{hygiene, patterns, syntax};

/// A name in scope.
pub struct Binding {
    name: String,
    ident: Ident,
    /// Set if the variable is in scope at a yield.
    pub local: Option<LocalId>,
    /// Whether this is the script or the context.
    is_lent: bool,
    helper: Option<Box<Helper>>,
}

/// How to tell whether a local that is not used again must still be kept to the end of its scope.
#[derive(Clone)]
pub enum Retention {
    /// It plainly has no destructor.
    Never,
    Always,
    /// A closure without `move`. The compiler confirms that it has no destructor.
    BorrowingClosure(Class),
    ByType(Class),
}

/// A variable that is in scope at a yield, and so has a slot.
pub struct Local {
    pub name: Ident,
    pub mutability: Option<Token![mut]>,
    pub retention: Retention,
    pub origin: Origin,
    pub provenance: Provenance,
    /// Set if it may borrow and is used after a split: what copies it, if its type says so.
    pub copier: Option<Class>,
    /// Whether it is never passed on, but only formatted, compared or called.
    pub is_only_read: bool,
    pub attrs: Vec<Attribute>,
    /// Whether it is the hidden iterator of a `for` loop.
    pub is_iterator: bool,
    pub is_shadowed: bool,
    pub is_mentioned: bool,
    pub may_be_mutated: bool,
    /// Whether a field of it is used by value, and so may have been moved out.
    pub moves_out_a_field: bool,
    /// The kind of method that its [`Event::MaybeMove`]s are calls of.
    pub maybe_moved_by: Option<Hint>,
    /// What the code looks at in a value that is assigned to it, if that is known.
    pub examined: Option<Examined>,
    pub remake: Remake,
    /// Whether it is declared with no value.
    pub is_deferred: bool,
    /// Whether it is mutable and starts as literal text.
    pub may_become_borrow: bool,
}

impl Local {
    /// The variable that borrows the slot, with what is known of its type.
    pub fn held(id: LocalId) -> Ident {
        format_ident!("__held_slot{id}")
    }

    /// The variable that guards the slot.
    pub fn guard(id: LocalId) -> Ident {
        format_ident!("__slot{id}")
    }

    /// The macro that names the variable while another hides it.
    pub fn alias(id: LocalId) -> Ident {
        format_ident!("__local{id}")
    }
}

/// What is known of a variable from the way it is declared.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Origin {
    #[default]
    Unknown,
    /// Made by the lowering.
    Hidden,
    /// A literal, a primitive, or a number from a range.
    Plain,
    /// If it is a reference, it is not a `'static` one.
    Borrowed,
    /// A closure without `move`. Calling it either uses it up, or it had nothing to drop.
    BorrowingClosure,
    /// A `move` closure. Whether it is `Copy` is inferred too late for it to be classed by type.
    OwningClosure,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Use {
    /// A shared borrow of the whole.
    Read,
    /// Something that may borrow the whole mutably.
    Touch,
    /// Anything that concerns only a part.
    Part,
    Move,
    Write,
}

impl Lowering<'_> {
    /// The variables that are spelt as `name` is, innermost first.
    fn namesakes(&self, name: &Ident) -> impl Iterator<Item = &Binding> {
        let name = if name == "self" { syntax::SELF.to_owned() } else { syntax::plain(name) };
        self.scope.iter().rev().filter(move |binding| binding.name == name)
    }

    fn binding(&self, name: &Ident) -> Option<&Binding> {
        hygiene::resolve(name, self.namesakes(name).map(|binding| (&binding.ident, binding)))
    }

    pub fn is_variable(&self, name: &Ident) -> bool {
        self.binding(name).is_some()
    }

    /// Whether `expr` is the script or the context.
    pub fn is_lent(&self, expr: &Expr) -> bool {
        syntax::name(expr).and_then(|name| self.binding(name)).is_some_and(|found| found.is_lent)
    }

    /// The local that `name` surely means.
    pub fn local_named(&self, name: &Ident) -> Option<LocalId> {
        self.binding(name).filter(|found| hygiene::are_of_one_expansion(&found.ident, name))?.local
    }

    /// Notes a use of `name`, if that may be a local.
    pub fn note_name(&mut self, name: &Ident, how: Use) {
        let namesakes = Vec::from_iter(self.namesakes(name).map(|found| found.ident.clone()));
        self.confirm_variable(name, &Vec::from_iter(&namesakes));
        if let Some(local) = self.binding(name).and_then(|found| found.local) {
            // From another expansion it may be something else, so no move can be relied on.
            let is_sure = how == Use::Read || self.local_named(name).is_some();
            self.note(local, if is_sure { how } else { Use::Part });
        }
    }

    pub fn local_of(&self, expr: &Expr) -> Option<LocalId> {
        self.local_named(syntax::name(expr)?)
    }

    fn push_binding(&mut self, name: &Ident, local: Option<LocalId>, is_lent: bool) {
        let hidden = self.namesakes(name).next().and_then(|found| found.local);
        if let Some(hidden) = hidden {
            self.locals[hidden].is_shadowed = true;
        }
        self.scope.push(Binding {
            name: syntax::plain(name),
            ident: name.clone(),
            local,
            is_lent,
            helper: None,
        });
    }

    pub fn bind_helper(&mut self, name: &Ident, helper: Helper) {
        self.push_binding(name, None, false);
        if let Some(binding) = self.scope.last_mut() {
            binding.helper = Some(Box::new(helper));
        }
    }

    pub fn helper_named(&mut self, name: &Ident) -> Option<&mut Helper> {
        let found = self.binding(name).filter(|found| found.helper.is_some())?;
        let position = self.scope.iter().rposition(|it| std::ptr::eq(it, found))?;
        self.scope[position].helper.as_deref_mut()
    }

    /// If a variable has this name, its local, if it has one.
    #[expect(clippy::option_option)]
    pub fn variable_named(&self, name: &str) -> Option<Option<LocalId>> {
        let name = if name == "self" { syntax::SELF } else { name };
        self.scope.iter().rev().find(|binding| binding.name == name).map(|binding| binding.local)
    }

    pub fn bind_lent(&mut self, pattern: &Pat) {
        for binding in patterns::bindings(pattern) {
            self.push_binding(&binding.ident, None, true);
        }
    }

    /// Brings the variables of a pattern into scope, where no yield can come while they last.
    pub fn bind_plainly(&mut self, pattern: &Pat) {
        for binding in patterns::bindings(pattern) {
            self.push_binding(&binding.ident, None, false);
        }
    }

    /// Gives a slot to a variable that has no value yet.
    pub fn declare(
        &mut self,
        name: Ident,
        mutability: Option<Token![mut]>,
        origin: Origin,
    ) -> LocalId {
        let retention = match origin {
            Origin::Plain => Retention::Never,
            Origin::Borrowed => Retention::ByType(self.new_class(&name, Hint::Borrowed)),
            Origin::OwningClosure => Retention::Always,
            Origin::BorrowingClosure => Retention::BorrowingClosure(self.classes.add_unprobed()),
            _ => Retention::ByType(self.new_class(&name, Hint::Nothing)),
        };
        let id = self.locals.len();
        self.push_binding(&name, Some(id), false);
        self.locals.push(Local {
            name,
            mutability,
            retention,
            origin,
            provenance: Provenance::Unknown,
            copier: None,
            is_only_read: true,
            attrs: Vec::new(),
            is_iterator: false,
            is_shadowed: false,
            is_mentioned: false,
            may_be_mutated: false,
            moves_out_a_field: false,
            maybe_moved_by: None,
            examined: None,
            remake: Remake::default(),
            is_deferred: false,
            may_become_borrow: false,
        });
        self.record(Event::Declare(id));
        id
    }

    /// Gives a slot to a variable that the code just emitted has declared.
    pub fn track(&mut self, binding: &PatIdent, origin: Origin, has_value: bool) -> LocalId {
        let mutability = binding.mutability.filter(|_| binding.by_ref.is_none());
        let origin = if binding.by_ref.is_some() { Origin::Borrowed } else { origin };
        let local = self.declare(binding.ident.clone(), mutability, origin);
        if binding.by_ref.is_some() {
            self.locals[local].provenance = Provenance::Borrowed;
        }
        self.locals[local].is_deferred = !has_value;
        if has_value {
            self.record(Event::Write(local));
        }
        self.arms[self.arm].touched.insert(local);
        let declared =
            self.placeholder(Placeholder::Declared { local, has_value }, TokenStream::new());
        self.emit(declared);
        local
    }

    /// Gives slots to the variables of a pattern that has just matched.
    pub fn track_all(&mut self, pattern: &Pat, origin: Origin, has_value: bool) {
        if let Some(found) = patterns::first_macro(pattern) {
            let message = "the variables that a pattern macro binds cannot be kept across a yield; \
                           write the pattern out";
            self.refuse(ErrorKind::HIDDEN, found, message);
        }
        // A capitalised name was taken for a constant or variant. If it is a variable, fail.
        let constants = patterns::presumed_constants(pattern);
        self.emit(quote!(#({ #[allow(unused_imports)] use #constants as _; };)*));
        let bindings = patterns::bindings(pattern);
        let origin = if patterns::dereferences(pattern) { Origin::Unknown } else { origin };
        for binding in &bindings {
            if bindings.len() > 1 && has_value {
                // Each variable has to sit next to the guard of its slot, for the order of drops.
                let PatIdent { ident, mutability, by_ref, .. } = binding;
                let own = mutability.filter(|_| by_ref.is_none());
                let used = own.map(|_| quote!(let _ = &mut #ident;));
                self.emit(quote!(#used #[allow(non_snake_case)] let #own #ident = #ident;));
            }
            let local = self.track(binding, origin, has_value);
            if let Pat::Guard(guarded) = pattern {
                let name = binding.ident.to_string();
                self.locals[local].is_mentioned =
                    syntax::mentions(guarded.guard.to_token_stream(), &name);
            }
        }
    }

    /// Gives the locals from `first` on the provenance of the value that they were bound to.
    pub fn inherit(&mut self, first: LocalId, provenance: Provenance) {
        for local in &mut self.locals[first..] {
            local.provenance = provenance.max(local.provenance);
        }
    }

    /// Declares a variable of the lowering's own, with a value or without.
    pub fn hidden(&mut self, ty: Option<&Type>, value: Option<&Expr>, at: Span) -> LocalId {
        let mut name = self.fresh("value");
        name.set_span(name.span().located_at(at));
        let (ty, values) = (ty.into_iter(), value.into_iter());
        self.emit(quote!(let #name #(: #ty)* #(= #values)*;));
        self.track(&patterns::of_name(name, false), Origin::Hidden, value.is_some())
    }

    /// An expression that moves a hidden variable out.
    pub fn moved(&self, local: LocalId) -> Expr {
        let name = &self.locals[local].name;
        syn::parse_quote!(__ignifx::moved(#name))
    }

    /// Runs `lower`, and then forgets the hidden variables it declared, which it has used up.
    pub fn with_hidden(&mut self, lower: impl FnOnce(&mut Self)) {
        let depth = self.scope.len();
        lower(self);
        let declared = self.scope.split_off(depth);
        let is_hidden = |local: LocalId| self.locals[local].origin == Origin::Hidden;
        self.scope.extend(declared.into_iter().filter(|found| !found.local.is_some_and(is_hidden)));
    }

    pub fn note(&mut self, local: LocalId, how: Use) {
        self.locals[local].is_mentioned = true;
        self.locals[local].may_be_mutated |= !matches!(how, Use::Read | Use::Move);
        self.locals[local].is_only_read &= matches!(how, Use::Read | Use::Touch);
        let how = if self.uncertain { Use::Part } else { how };
        if let Some(captures) = &mut self.captures {
            return captures.push((local, how));
        }
        self.arms[self.arm].touched.insert(local);
        self.changes += usize::from(matches!(how, Use::Move | Use::Write));
        self.record(match how {
            Use::Read | Use::Touch | Use::Part => Event::Read(local),
            Use::Move => Event::Move(local),
            Use::Write => Event::Write(local),
        });
        if let Some(position) = self.late_receivers.iter().position(|(late, _)| *late == local) {
            let (_, error) = self.late_receivers.remove(position);
            self.placeholders.push(Placeholder::Receiver { node: self.node, local, error });
        }
    }

    /// Notes a call of a method that takes `local` if its type fits `hint`, and else may not.
    pub fn note_maybe_move(&mut self, local: LocalId, hint: Hint) {
        if *self.locals[local].maybe_moved_by.get_or_insert(hint) == hint {
            self.record(Event::MaybeMove(local));
        }
    }

    /// Whether `expr` is the context, or its world.
    pub fn is_context(&self, expr: &Expr) -> bool {
        if let Expr::MethodCall(call) = syntax::bare_expr(expr) {
            return (call.method == "world" || call.method == "world_mut")
                && self.is_context(&call.receiver);
        }
        let context = self.declaration.context.as_ref();
        let own = context.and_then(|lent| patterns::single(&lent.pattern));
        self.is_lent(expr) && syntax::name(expr) == own.map(|own| &own.ident)
    }

    /// What can be said of variables bound to `value`, or to parts of it.
    pub fn origin_of(&self, value: &Expr) -> Origin {
        match syntax::bare_expr(value) {
            Expr::Lit(_) => Origin::Plain,
            Expr::Closure(closure) if closure.capture.is_none() => Origin::BorrowingClosure,
            Expr::Closure(_) => Origin::OwningClosure,
            value if self.is_borrow(value) => Origin::Borrowed,
            value => match self.local_of(value).map(|local| self.locals[local].origin) {
                Some(closure @ (Origin::BorrowingClosure | Origin::OwningClosure)) => closure,
                _ => Origin::Unknown,
            },
        }
    }

    /// Whether a reference that `value` gives is surely tied to the script, the world or a local.
    pub fn is_borrow(&self, value: &Expr) -> bool {
        let is_own = |place: &Expr| {
            self.is_lent(syntax::root(place))
                || syntax::name(place).is_some_and(|name| self.is_variable(name))
        };
        match syntax::bare_expr(value) {
            Expr::Reference(reference) => is_own(&reference.expr),
            Expr::Try(inner) => self.is_borrow(&inner.expr),
            // A script's own methods could give anything.
            Expr::MethodCall(call) if self.is_lent(&call.receiver) => {
                let is_self = syntax::name(&call.receiver).is_some_and(|name| name == "self");
                let getters =
                    "get require single transform time world resource input random assets";
                !is_self && getters.split(' ').any(|getter| call.method == getter)
            }
            Expr::MethodCall(call)
                if call.method == "get" && call.args.iter().any(|it| self.is_context(it)) =>
            {
                true
            }
            Expr::MethodCall(call) => match call.method.to_string().as_str() {
                "unwrap" | "expect" | "rev" | "enumerate" | "copied" | "cloned" | "skip"
                | "take" => self.is_borrow(&call.receiver),
                "as_str" => is_own(&call.receiver),
                "iter" | "iter_mut" | "as_slice" | "as_ref" | "as_mut" | "first" | "last"
                | "get" => self.is_lent(syntax::root(&call.receiver)),
                _ => false,
            },
            other => self.is_lent(other),
        }
    }
}
