//! The state of the walk: arms, scopes and the joins that paths meet at.

use std::collections::BTreeSet;
use std::mem;

use proc_macro2::{Ident, Span, TokenStream};
use quote::{ToTokens, format_ident, quote};
use syn::{Attribute, Block, Lifetime};

use super::bindings::{Binding, Local, Use};
use super::control_path::ControlPath;
use super::errors::ErrorKind;
use super::examined::Examined;
use super::flow::{Event, Graph, LocalId, NodeId};
use super::placeholders::Placeholder;
use super::signature::Declaration;
use super::temporaries::Classes;
use super::waits::Yield;

pub type ArmId = usize;
pub type JoinId = usize;

/// A stretch of code that runs in one call of the step closure.
pub struct Arm {
    pub entry: NodeId,
    /// The locals in scope at the start, in order of declaration.
    pub scope: Vec<LocalId>,
    pub touched: BTreeSet<LocalId>,
    /// The first local that some jump out of this arm takes out of scope.
    pub first_ended: LocalId,
    /// Whether it tests the conditions of a wait, and so is not dispatched to.
    pub tests_conditions: bool,
    pub code: TokenStream,
}

impl Arm {
    pub fn has_in_scope(&self, local: LocalId) -> bool {
        self.scope.binary_search(&local).is_ok()
    }
}

/// A point where paths meet.
pub struct Join {
    pub node: NodeId,
    pub scope: Vec<LocalId>,
    /// Locals from this one on were declared inside the construct, and end at the join.
    pub first_inner: LocalId,
    /// The arms that can reach it.
    sources: Vec<ArmId>,
    /// The arm that starts here. With none, the join is inside one arm and reached by `break`.
    pub arm: Option<ArmId>,
    /// For the end of a loop that does not yield: the path on which it runs out.
    pub exhaustion: Option<Edge>,
    /// The yield, if this is one, at which to report a local that cannot be stored.
    pub at: Option<Span>,
}

/// One path into a join.
#[derive(Clone, Copy)]
pub struct Edge {
    pub from: NodeId,
    pub arm: ArmId,
    pub to: JoinId,
    pub reachable: bool,
}

/// Where the value of an expression that yields should go.
#[derive(Clone, Copy)]
pub enum Destination {
    /// Nowhere: it is `()`.
    Unit,
    Return,
    Local(LocalId),
}

/// What a `break` or `continue` can aim at.
pub struct Target {
    pub label: Option<Lifetime>,
    pub end: JoinId,
    /// The head, if this is a loop.
    pub head: Option<JoinId>,
    /// Set if the construct yields, and so no longer exists as such.
    pub destination: Option<Destination>,
}

pub struct Lowering<'a> {
    pub declaration: &'a Declaration,
    pub graph: Graph,
    pub node: NodeId,
    pub reachable: bool,
    pub arms: Vec<Arm>,
    pub arm: ArmId,
    pub joins: Vec<Join>,
    pub targets: Vec<Target>,
    pub locals: Vec<Local>,
    pub scope: Vec<Binding>,
    pub yields: Vec<Yield>,
    pub control_path: ControlPath,
    /// The next yield is a whole statement, and waits for a `first_of` or an `all_of`.
    pub discards_values: bool,
    /// The next yield is a whole statement, so nothing needs its value.
    pub is_statement: bool,
    /// What the code looks at in the value of the next yield, if it is known not to be everything.
    pub examined: Option<Examined>,
    pub placeholders: Vec<Placeholder>,
    pub classes: Classes,
    /// Items and lint attributes lifted out of the body.
    pub items: TokenStream,
    pub lints: Vec<Attribute>,
    pub body: TokenStream,
    pub errors: Vec<syn::Error>,
    /// Inside a closure: the uses of the coroutine's locals, which become its captures.
    pub captures: Option<Vec<(LocalId, Use)>>,
    /// Inside code that may be compiled out, where no move or assignment can be relied on.
    pub uncertain: bool,
    /// Inside an expression whose temporaries Rust would keep across a yield, and we cannot.
    pub checks_temporaries: bool,
    /// The `match` about to be lowered is part of a larger expression.
    pub match_is_operand: bool,
    /// Jumps out of an [`emit_scoped`](Self::emit_scoped) block, made once its variables are gone.
    escapes: Option<Vec<(Lifetime, TokenStream)>>,
    /// Receivers whose use waits for a yield among the arguments, each with the error to report
    /// should the call take it.
    pub late_receivers: Vec<(LocalId, syn::Error)>,
    /// How many moves and assignments have been seen.
    pub changes: usize,
    names: usize,
}

impl<'a> Lowering<'a> {
    pub fn run(declaration: &'a Declaration, body: Block) -> Self {
        let mut graph = Graph::default();
        let node = graph.add(Event::Pass, None);
        let mut this = Self {
            declaration,
            graph,
            node,
            reachable: true,
            arms: Vec::new(),
            arm: 0,
            joins: Vec::new(),
            targets: Vec::new(),
            locals: Vec::new(),
            scope: Vec::new(),
            yields: Vec::new(),
            control_path: ControlPath::default(),
            discards_values: false,
            is_statement: false,
            examined: None,
            placeholders: Vec::new(),
            classes: Classes::default(),
            items: TokenStream::new(),
            lints: Vec::new(),
            body: body.to_token_stream(),
            errors: Vec::new(),
            captures: None,
            uncertain: false,
            checks_temporaries: false,
            match_is_operand: false,
            escapes: None,
            late_receivers: Vec::new(),
            changes: 0,
            names: 0,
        };
        this.function(body);
        this
    }

    pub fn refuse(&mut self, kind: ErrorKind, tokens: impl ToTokens, message: &str) {
        self.errors.push(kind.at(tokens, message));
    }

    /// Gives up on `attrs` if they have a `#[cfg]`. The macro then starts again with that decided,
    /// so the error is seen only where Rust could not remove the code either.
    pub fn require_unconditional(&mut self, attrs: &[Attribute]) {
        if let Some(cfg) = super::syntax::cfg(attrs) {
            let message = "`#[cfg]` cannot remove this part of an expression; \
                           put it on the whole statement";
            self.refuse(ErrorKind::CFG, cfg, message);
        }
    }

    /// An identifier that nothing else uses.
    pub fn fresh(&mut self, stem: &str) -> Ident {
        self.names += 1;
        format_ident!("__{stem}{}", self.names)
    }

    pub fn emit(&mut self, code: TokenStream) {
        self.arms[self.arm].code.extend(code);
    }

    pub fn record(&mut self, event: Event) -> NodeId {
        self.node = self.graph.add(event, Some(self.node));
        self.node
    }

    /// Notes that control does not get past this point.
    pub fn diverge(&mut self) {
        self.node = self.graph.add(Event::Pass, None);
        self.reachable = false;
    }

    /// The locals with a slot that are in scope.
    pub fn tracked(&self) -> Vec<LocalId> {
        self.scope.iter().filter_map(|binding| binding.local).collect()
    }

    pub fn new_join(&mut self) -> JoinId {
        self.joins.push(Join {
            node: self.graph.add(Event::Pass, None),
            scope: self.tracked(),
            first_inner: self.locals.len(),
            sources: Vec::new(),
            arm: None,
            exhaustion: None,
            at: None,
        });
        self.joins.len() - 1
    }

    /// Adds a path from here to `join`.
    pub fn edge(&mut self, join: JoinId) -> Edge {
        if self.reachable {
            self.graph.connect(self.node, self.joins[join].node);
            self.joins[join].sources.push(self.arm);
        }
        Edge { from: self.node, arm: self.arm, to: join, reachable: self.reachable }
    }

    /// Goes on from `join`, in the same arm.
    pub fn arrive(&mut self, join: JoinId) {
        self.node = self.joins[join].node;
        self.reachable = !self.joins[join].sources.is_empty();
    }

    /// Goes on from `join`, in a new arm.
    pub fn split(&mut self, join: JoinId) {
        self.arrive(join);
        let scope = self.joins[join].scope.clone();
        self.graph.set_event(self.node, Event::Split(scope.iter().copied().collect()));
        self.arm = self.arms.len();
        self.joins[join].arm = Some(self.arm);
        self.arms.push(Arm {
            entry: self.node,
            scope,
            touched: BTreeSet::new(),
            first_ended: LocalId::MAX,
            tests_conditions: false,
            code: TokenStream::new(),
        });
    }

    /// The code that leaves for `join`, a join of a construct that yields.
    pub fn jump(&mut self, join: JoinId) -> TokenStream {
        let edge = self.edge(join);
        let first_ended = &mut self.arms[self.arm].first_ended;
        *first_ended = self.joins[join].first_inner.min(*first_ended);
        self.diverge();
        let jump = self.placeholder(Placeholder::Jump(edge), TokenStream::new());
        let label = Lifetime::new(&format!("'{}", self.fresh("escape")), Span::call_site());
        let Some(escapes) = &mut self.escapes else { return jump };
        escapes.push((label.clone(), jump));
        quote!(break #label;)
    }

    pub fn emit_jump(&mut self, join: JoinId) {
        let jump = self.jump(join);
        self.emit(jump);
    }

    /// Runs `lower`, which must end every path, and returns what it adds to the current arm.
    /// Afterwards the walk stands where it stood before.
    pub fn nested(&mut self, lower: impl FnOnce(&mut Self)) -> TokenStream {
        let (arm, node, reachable, depth) = (self.arm, self.node, self.reachable, self.scope.len());
        let outer = mem::take(&mut self.arms[arm].code);
        lower(self);
        (self.arm, self.node, self.reachable) = (arm, node, reachable);
        self.scope.truncate(depth);
        mem::replace(&mut self.arms[arm].code, outer)
    }

    /// Lowers a construct whose paths all jump to one join, and goes on from there.
    pub fn joined(&mut self, lower: impl FnOnce(&mut Self, JoinId)) {
        let join = self.new_join();
        let code = self.nested(|this| lower(this, join));
        let sources = &self.joins[join].sources;
        // The `let ()` saves the compiler from inferring the type of a block that diverges.
        // While only this arm gets here, the user's borrows may live on.
        if sources.iter().all(|&source| source == self.arm) {
            let label = (!sources.is_empty()).then(|| join_label(join)).into_iter();
            self.emit(quote!(let () = #(#label:)* { #code };));
            self.arrive(join);
        } else {
            self.emit(quote!(let () = { #code };));
            self.split(join);
        }
    }

    /// Emits code that does not yield in a block of its own, so that whatever it declares is gone
    /// before any local is stored: a guard in it may be borrowing one.
    pub fn emit_scoped(&mut self, walk: impl FnOnce(&mut Self) -> TokenStream) {
        let depth = self.scope.len();
        self.escapes = Some(Vec::new());
        let mut code = walk(self);
        self.scope.truncate(depth);
        let escapes = self.escapes.take().unwrap_or_default();
        if escapes.is_empty() {
            return self.emit(quote!(let () = { #code };));
        }
        let end = if self.reachable { quote!(break '__sealed) } else { quote!(__ignifx::stuck()) };
        code = quote!(let () = { #code }; #end;);
        for (label, jump) in escapes {
            code = quote!(let () = #label: { #code }; #jump);
        }
        self.emit(quote!(let () = '__sealed: { #code };));
    }
}

pub fn join_label(join: JoinId) -> Lifetime {
    Lifetime::new(&format!("'__join{join}"), Span::call_site())
}
