//! Turning rules into the kernel's clauses, and those into its network.

mod action;
mod call;
mod condition;
mod links;
mod load;
mod mirror;
mod pack;

use std::collections::HashSet;

use soarlet_foresight::{Outlook, Uses, outlook};
use soarlet_kernel::{
    Clause, Fault, Learning, Machine, Node, Production, ProductionKind, Stored, Symbol,
};
use soarlet_lang::{Constant, Diagnostic, Program, Rule, Span, Support, limits};

use crate::host::{Kernel, guard};
use crate::view::HostWord;
pub(crate) use call::read_value;
pub(crate) use condition::RELATIONS;
use condition::Scope;
pub(crate) use load::{Loaded, load};

/// Something in a rule that the configuration cannot do.
struct Problem {
    span: Span,
    message: String,
}

type Result<T> = std::result::Result<T, Problem>;

/// Gives the kernel what rules with these `uses` need, before they are compiled.
pub(crate) fn prepare<W: HostWord>(kernel: &mut Kernel<W>, uses: &Uses) {
    let names = Vec::from_iter(uses.symbols.iter().copied());
    kernel.machine.symbols.expect(&names);
    if links::furnish(kernel, uses)
        .and(links::list_objects(kernel, uses))
        .is_err()
    {
        kernel.machine.fault(Fault::TooManySymbols);
    }
}

/// What came of adding a program's rules to the network.
pub(crate) struct Compiled<W> {
    pub rules: Vec<CompiledRule<W>>,
    errors: Vec<Diagnostic>,
    /// The index of the rule at which the heap filled.
    full_at: Option<usize>,
}

pub(crate) struct CompiledRule<W> {
    /// Its place in the program.
    index: usize,
    production: Production<W>,
    /// The letters of its new identifiers.
    letters: Vec<u8>,
    /// The first of its actions that firmware cannot carry out.
    host_only: Option<Problem>,
}

impl<W: HostWord> Compiled<W> {
    /// Tells the host what it must know of each production.
    pub fn register(self, kernel: &mut Kernel<W>, program: &Program) {
        let host = &mut kernel.machine;
        (program.rules.iter()).for_each(|rule| host.names.reserve(&rule.name));
        for rule in self.rules {
            let name = &program.rules[rule.index].name;
            host.names.add(rule.production, name.clone());
            host.births.letters.insert(rule.production, rule.letters);
            if let Some(Problem { span, message }) = rule.host_only {
                let help = format!("firmware faults if `{name}` fires");
                let warning = program.warning(span, message, help);
                host.host_only.push((rule.production, warning));
            }
        }
    }
}

/// Adds the rules of `program` to the network, as far as the heap lasts.
///
/// Those named `idle` go again at the end. They are not simply left out, since the nodes that they
/// share with others have a part in the order of firing, and so in seeded random choices.
pub(crate) fn compile<W: HostWord>(
    kernel: &mut Kernel<W>,
    program: &Program,
    learning: Learning,
    idle: &HashSet<&str>,
) -> Compiled<W> {
    let mut passing = Vec::new();
    let (mut rules, mut errors, mut full_at) = (Vec::new(), Vec::new(), None);
    for (index, rule) in program.rules.iter().enumerate() {
        let mut compiler = Compiler {
            kernel,
            program,
            learning,
            scope: Scope::new(rule.variables.len()),
            span: rule.span,
            host_only: None,
        };
        let add = || match idle.contains(&*rule.name) {
            true => compiler.idle_rule(rule).map(|it| passing.push(it)),
            false => compiler.rule(index, rule).map(|it| rules.push(it)),
        };
        match guard(add) {
            Ok(Ok(())) => {}
            Ok(Err(Problem { span, message })) => errors.push(program.error(span, message, "")),
            Err(_) => full_at = Some(index),
        }
        if full_at.is_some() || errors.len() == limits::DIAGNOSTICS {
            break;
        }
    }
    if full_at.is_none() {
        passing.into_iter().for_each(|it| kernel.excise(it));
    }
    Compiled {
        rules,
        errors,
        full_at,
    }
}

/// The compiler of one rule.
struct Compiler<'a, W: HostWord> {
    kernel: &'a mut Kernel<W>,
    program: &'a Program,
    learning: Learning,
    scope: Scope<W>,
    /// The part of the rule in hand.
    span: Span,
    /// The first of its actions that firmware cannot carry out.
    host_only: Option<Problem>,
}

impl<W: HostWord> Compiler<'_, W> {
    /// The node at which the conditions of `rule` end.
    fn network(&mut self, rule: &Rule) -> Result<Node<W>> {
        let mut node = self.kernel.top_node();
        for condition in self.conditions(&rule.conditions, 0)? {
            let clause = self.store(vec![condition]);
            node = self.kernel.add_condition(node, clause);
        }
        Ok(node)
    }

    fn idle_rule(&mut self, rule: &Rule) -> Result<Production<W>> {
        let (node, kind) = (self.network(rule)?, ProductionKind::I_SUPPORTED);
        Ok(self
            .kernel
            .add_production(node, kind, Clause::NULL, W::ZERO))
    }

    fn rule(&mut self, index: usize, rule: &Rule) -> Result<CompiledRule<W>> {
        let node = self.network(rule)?;
        let letters = self.bind_new_identifiers(rule)?;
        let actions = self.actions(rule)?;
        let actions = self.store(actions);
        self.kernel.adopt_calls(actions);
        let kind = match (rule.support, outlook(rule)) {
            (None, Outlook::Open) => ProductionKind::PLAIN,
            (None, Outlook::Application) => ProductionKind::APPLICATION,
            (None, Outlook::Elaboration) | (Some(Support::I), _) => ProductionKind::I_SUPPORTED,
            (Some(Support::O), _) => ProductionKind::O_SUPPORTED,
        };
        let new_identifiers = W::truncate(letters.len() as i64);
        let production = self
            .kernel
            .add_production(node, kind, actions, new_identifiers);
        Ok(CompiledRule {
            index,
            production,
            letters,
            host_only: self.host_only.take(),
        })
    }

    fn note_host_only(&mut self, reason: impl ToString) {
        let problem = self.problem(reason);
        self.host_only.get_or_insert(problem);
    }

    fn constant(&mut self, constant: &Constant) -> Result<Symbol<W>> {
        let word = self.kernel.machine.symbols.word(constant);
        word.map_err(|problem| self.problem(problem))
    }

    fn problem(&self, message: impl ToString) -> Problem {
        Problem {
            span: self.span,
            message: message.to_string(),
        }
    }

    fn store(&mut self, drafts: Vec<Draft<W>>) -> Clause<W> {
        store(self.kernel, drafts)
    }
}

/// Puts a list of clauses into the heap, and returns the first.
fn store<W: HostWord>(kernel: &mut Kernel<W>, drafts: Vec<Draft<W>>) -> Clause<W> {
    drafts.into_iter().rfold(Clause::NULL, |next, draft| {
        let inner = store(kernel, draft.inner);
        kernel.clause(draft.kind, draft.operands, inner, next)
    })
}

/// A clause that is not in the heap yet.
struct Draft<W> {
    kind: i16,
    operands: [Symbol<W>; 4],
    inner: Vec<Self>,
}

impl<W: HostWord> Draft<W> {
    fn new(kind: impl Stored<W>, id: Symbol<W>, attribute: Symbol<W>, value: Symbol<W>) -> Self {
        Self {
            kind: kind.word().low(),
            operands: [id, attribute, value, Symbol::NULL],
            inner: Vec::new(),
        }
    }

    /// A test or a call.
    fn binary(kind: impl Stored<W>, left: Symbol<W>, right: Symbol<W>) -> Self {
        Self::new(kind, left, Symbol::NULL, right)
    }

    /// A clause with no operands.
    fn bare(kind: impl Stored<W>) -> Self {
        Self::binary(kind, Symbol::NULL, Symbol::NULL)
    }

    fn around(self, inner: Vec<Self>) -> Self {
        Self { inner, ..self }
    }
}
