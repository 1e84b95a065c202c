//! Decides, for a whole module, which calls are inlined.

use std::ops::Range;

use tablewright_ir::{Attr, Definition, EntityRef, Error, Flags, Function, Inlining, Linkage};
use tablewright_ir::{Module, Op, Result, SymbolId, Type, Value};

use crate::buffers::refill;
use crate::cost_model::{CostModel, Subject};

/// The most values that inlining may add to one function.
const MAX_GROWTH: u64 = 1 << 20;
/// The most values that inlining may add to all of a module's functions.
const MAX_MODULE_GROWTH: u64 = 1 << 24;
/// Inlining by cost stops when it has added this many values to a function, and 4 for each of its own.
const GROWTH_BY_COST: u64 = 20_000;

#[derive(Default)]
pub(crate) struct InlinePlan {
    symbols: Vec<Summary>,
    sites: Vec<Site>,
    /// The search of the call graph: each function on the path, and its calls not yet followed.
    path: Vec<(SymbolId, Range<usize>)>,
    calls: Vec<(Value, Option<SymbolId>)>,
    /// The values added to the functions that are sure to get code, and to all of them.
    module_growth: u64,
    total_growth: u64,
}

/// A call that does not stay.
#[derive(Clone, Copy)]
pub(super) struct Site {
    pub call: Value,
    pub verdict: Verdict,
}

#[derive(Clone, Copy)]
pub(super) enum Verdict {
    Inline(SymbolId),
    /// The target has no calls, and this one cannot be inlined.
    Impossible(Obstacle),
}

#[derive(Clone, Copy)]
pub(super) enum Obstacle {
    Indirect,
    Undefined(SymbolId),
    Recursive(SymbolId),
    Variadic(SymbolId),
    Mismatched(SymbolId),
}

#[derive(Clone, Copy, Default, PartialEq)]
enum Progress {
    #[default]
    Unvisited,
    OnPath,
    Decided,
}

#[derive(Clone, Default)]
struct Summary {
    progress: Progress,
    calls: Range<usize>,
    sites: Range<usize>,
    /// How many calls name it.
    callers: u32,
    /// The values that inlining adds to it.
    growth: u64,
    /// What its body is like once its own calls are inlined. Only callees have this worked out.
    traits: Traits,
}

#[derive(Clone, Copy, Default)]
struct Traits {
    cost: u64,
    recursive: bool,
    variadic: bool,
    /// It does something that only a function of its own can.
    needs_own_frame: bool,
    /// It computes with `float`, and with the other formats.
    uses_float: bool,
    uses_others: bool,
}

/// Which calls are inlined.
#[derive(Clone, Copy, PartialEq)]
enum Policy {
    Requested,
    ByCost,
    Everything,
}

impl InlinePlan {
    /// Plans for a module whose intrinsics are already nodes. `roots` tells which symbols the output
    /// needs in any case, and `all` whether the target has no calls.
    pub fn compute(
        &mut self,
        module: &Module,
        model: &CostModel<'_>,
        roots: &[bool],
        optimize: bool,
        all: bool,
    ) {
        let policy = match (all, optimize) {
            (true, _) => Policy::Everything,
            (false, true) if model.inlining().threshold_multiplier() > 0 => Policy::ByCost,
            (false, _) => Policy::Requested,
        };
        refill(&mut self.symbols, module.symbols.len(), Summary::default());
        self.sites.clear();
        (self.module_growth, self.total_growth) = (0, 0);
        if policy == Policy::Requested && !has_request(module) {
            return;
        }
        self.collect_calls(module);
        for root in module.symbols.keys() {
            self.visit(root);
            while let Some((caller, calls)) = self.path.last_mut() {
                let caller = *caller;
                match calls.next() {
                    Some(call) => self.calls[call].1.into_iter().for_each(|next| self.visit(next)),
                    None => {
                        self.path.pop();
                        self.decide(module, model, policy, caller);
                    }
                }
            }
        }
        let never_inlined =
            |id| module.callable(id).is_some_and(|it| it.attributes.inlining == Inlining::Never);
        let compiled =
            module.symbols.keys().filter(|&id| roots[id.index()] || !all && never_inlined(id));
        self.module_growth =
            compiled.map(|id| self.symbols[id.index()].growth.min(MAX_GROWTH)).sum();
    }

    /// A function's calls that do not stay, in the order of each block.
    pub(super) fn sites(&self, caller: SymbolId) -> &[Site] {
        &self.sites[self.symbols[caller.index()].sites.clone()]
    }

    /// How many values inlining adds to a function. It is none if that would pass a limit.
    pub fn growth(&self, caller: SymbolId) -> usize {
        let growth = self.symbols[caller.index()].growth;
        if growth > MAX_GROWTH || self.module_growth > MAX_MODULE_GROWTH {
            0
        } else {
            growth as usize
        }
    }

    pub(super) fn check_growth(&self, module: &Module, caller: SymbolId) -> Result<()> {
        let (what, limit) = if self.symbols[caller.index()].growth > MAX_GROWTH {
            ("it", MAX_GROWTH)
        } else if self.module_growth > MAX_MODULE_GROWTH {
            ("the module", MAX_MODULE_GROWTH)
        } else {
            return Ok(());
        };
        let symbol = &module.symbols[caller];
        let name = symbol.name.escape_debug();
        let message =
            format!("inlining into `{name}` grows {what} past the limit of {limit} values");
        Err(Error::new(symbol.line, message))
    }

    fn collect_calls(&mut self, module: &Module) {
        self.calls.clear();
        for caller in module.symbols.keys() {
            let Some(body) = module.body(caller) else { continue };
            let first = self.calls.len();
            if body.has(Op::Call) {
                let insts = body.blocks().flat_map(|block| body.insts(block));
                let calls = insts.filter(|&inst| body[inst].op == Op::Call);
                self.calls.extend(calls.map(|call| (call, direct_callee(module, body, call))));
            }
            for callee in self.calls[first..].iter().filter_map(|&(_, callee)| callee) {
                self.symbols[callee.index()].callers += 1;
            }
            self.symbols[caller.index()].calls = first..self.calls.len();
        }
    }

    fn visit(&mut self, symbol: SymbolId) {
        let summary = &mut self.symbols[symbol.index()];
        match summary.progress {
            Progress::Unvisited => {
                summary.progress = Progress::OnPath;
                self.path.push((symbol, summary.calls.clone()));
            }
            // Every cycle of calls has one such function, and calls to it stay.
            Progress::OnPath => summary.traits.recursive = true,
            Progress::Decided => {}
        }
    }

    /// Settles the calls of a function whose callees are settled, or are recursive.
    fn decide(&mut self, module: &Module, model: &CostModel<'_>, policy: Policy, symbol: SymbolId) {
        let mut summary = self.symbols[symbol.index()].clone();
        summary.progress = Progress::Decided;
        summary.sites = self.sites.len()..self.sites.len();
        if let Some(caller) = Subject::of(module, symbol) {
            let may_be_inlined =
                policy == Policy::Everything || caller.attributes.inlining != Inlining::Never;
            if summary.callers > 0 && may_be_inlined {
                summary.traits.measure(model, caller);
            }
            let budget = GROWTH_BY_COST + 4 * caller.function.value_count() as u64;
            for &(call, target) in &self.calls[summary.calls.clone()] {
                let verdict = match self.inlinable(caller, call, target) {
                    Ok((target, callee)) => {
                        let inner = &self.symbols[target.index()];
                        let added =
                            inner.growth.saturating_add(callee.function.value_count() as u64);
                        let grown = summary.growth.saturating_add(added);
                        let by_cost = policy == Policy::ByCost
                            && grown <= budget
                            && self.total_growth <= MAX_MODULE_GROWTH / 2;
                        if policy != Policy::Everything
                            && !self.is_wanted(model, (caller, call), (target, callee), by_cost)
                        {
                            continue;
                        }
                        summary.growth = grown;
                        summary.traits.absorb(inner.traits);
                        Verdict::Inline(target)
                    }
                    Err(obstacle) if policy == Policy::Everything => Verdict::Impossible(obstacle),
                    Err(_) => continue,
                };
                self.sites.push(Site { call, verdict });
            }
        }
        summary.sites.end = self.sites.len();
        self.total_growth = self.total_growth.saturating_add(summary.growth);
        self.symbols[symbol.index()] = summary;
    }

    fn inlinable<'a>(
        &self,
        caller: Subject<'a>,
        call: Value,
        target: Option<SymbolId>,
    ) -> Result<(SymbolId, Subject<'a>), Obstacle> {
        let target = target.ok_or(Obstacle::Indirect)?;
        let callee = Subject::of(caller.module, target).ok_or(Obstacle::Undefined(target))?;
        let traits = self.symbols[target.index()].traits;
        if traits.recursive {
            Err(Obstacle::Recursive(target))
        } else if traits.variadic {
            Err(Obstacle::Variadic(target))
        } else if !fits(caller.function, call, callee) {
            Err(Obstacle::Mismatched(target))
        } else {
            Ok((target, callee))
        }
    }

    /// Whether to inline a call on a target that could make it.
    fn is_wanted(
        &self,
        model: &CostModel<'_>,
        (caller, call): (Subject<'_>, Value),
        (target, callee): (SymbolId, Subject<'_>),
        by_cost: bool,
    ) -> bool {
        let Summary { traits, callers, .. } = self.symbols[target.index()];
        let linkage = caller.module.symbols[target].linkage;
        let (inside, outside) = (callee.attributes, caller.attributes);
        let changes_meaning = linkage == Linkage::Weak
            || traits.needs_own_frame
            || inside.returns_twice
            || inside.no_duplicate
            || inside.is_kernel()
            || traits.uses_float && !inside.denormals.float.fits_within(outside.denormals.float)
            || traits.uses_others && !inside.denormals.others.fits_within(outside.denormals.others);
        if changes_meaning || !model.inlining().are_compatible(caller, callee) {
            return false;
        }
        match wish(caller, call, inside.inlining) {
            Inlining::Always => true,
            Inlining::Never => false,
            _ if !by_cost || inside.no_optimize || outside.no_optimize => false,
            _ if callers == 1 && linkage == Linkage::Internal => true,
            _ => traits.cost <= model.inlining().threshold(callee).into(),
        }
    }
}

impl Traits {
    fn measure(&mut self, model: &CostModel<'_>, subject: Subject<'_>) {
        let body = subject.function;
        // Past every threshold, its callers' included, the exact cost is of no interest.
        let prohibitive = 2 * u64::from(model.inlining().threshold(subject));
        for inst in body.blocks().flat_map(|block| body.insts(block)) {
            let operation = &body[inst];
            if self.cost <= prohibitive {
                self.cost += u64::from(model.costs().instruction_cost(subject, inst));
            }
            self.variadic |= operation.op == Op::VaStart;
            self.needs_own_frame |= match (operation.op, operation.attr) {
                (Op::Alloca | Op::IndirectBr | Op::ReturnAddress | Op::FrameAddress, _) => true,
                (_, Attr::Signature(signature)) => {
                    operation.flags.contains(Flags::MUST_TAIL)
                        || subject.module.signatures[signature].returns_twice
                }
                _ => false,
            };
            if operation.op.computes_on_floats() || operation.op == Op::Node {
                let types = body.args(inst).iter().map(|&arg| body[arg].ty).chain([operation.ty]);
                for format in types.map(Type::element).filter(|ty| ty.is_float()) {
                    self.uses_float |= format == Type::F32;
                    self.uses_others |= format != Type::F32;
                }
            }
        }
    }

    fn absorb(&mut self, inlined: Self) {
        self.cost = self.cost.saturating_add(inlined.cost);
        self.uses_float |= inlined.uses_float;
        self.uses_others |= inlined.uses_others;
    }
}

impl Obstacle {
    pub fn explain(self, module: &Module, caller: SymbolId, call: Value) -> Error {
        let name = |symbol: SymbolId| module.symbols[symbol].name.escape_debug();
        let what = match self {
            Self::Indirect => "an indirect call".into(),
            Self::Undefined(it) => format!("a call to the undefined function `{}`", name(it)),
            Self::Recursive(it) => format!("a call to the recursive function `{}`", name(it)),
            Self::Variadic(it) => format!("a call to the variadic function `{}`", name(it)),
            Self::Mismatched(it) => format!("a call to `{}` with another signature", name(it)),
        };
        let line = module.body(caller).map_or(module.symbols[caller].line, |body| body.line(call));
        Error::new(line, format_args!("{what} is not supported on this target"))
            .with_note("the target has no calls, so every call must be inlined")
    }
}

/// Whether some function or call is `alwaysinline`.
fn has_request(module: &Module) -> bool {
    let functions = module.symbols.keys().filter_map(|symbol| module.callable(symbol));
    let of_calls = module.signatures.values().map(|signature| signature.inlining);
    functions.map(|it| it.attributes.inlining).chain(of_calls).any(|it| it == Inlining::Always)
}

/// The function that a call names, perhaps through an alias that no other module can replace.
fn direct_callee(module: &Module, body: &Function, call: Value) -> Option<SymbolId> {
    let named = body.callee(call)?;
    match module.symbols[named].definition {
        Definition::Alias(target, 0) if module.symbols[named].linkage != Linkage::Weak => {
            Some(target)
        }
        Definition::Function(_) => Some(named),
        _ => None,
    }
}

/// What a call asks for itself, or else what its callee does. Either can forbid inlining.
fn wish(caller: Subject<'_>, call: Value, callee: Inlining) -> Inlining {
    let Attr::Signature(signature) = caller.function[call].attr else { return callee };
    match caller.module.signatures[signature].inlining {
        own @ (Inlining::Always | Inlining::Never) if callee != Inlining::Never => own,
        _ => callee,
    }
}

/// Whether a call passes what its callee takes, and expects what it gives.
fn fits(body: &Function, call: Value, callee: Subject<'_>) -> bool {
    let (arguments, signature) = (&body.args(call)[1..], callee.signature);
    let extra = arguments.len().checked_sub(signature.params.len());
    extra.is_some_and(|extra| extra == 0 || signature.variadic_after.is_some())
        && body[call].ty == signature.result.ty
        && arguments.iter().zip(&signature.params).all(|(&arg, param)| body[arg].ty == param.ty)
}
