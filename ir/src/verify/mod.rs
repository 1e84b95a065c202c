//! Checks that IR is well formed, so that no later pass needs to.

mod symbols;
mod types;

use cranelift_entity::EntityRef;
use rustc_hash::FxHashSet;

pub(crate) use self::symbols::check_symbols;
pub(crate) use self::types::check_types;
use crate::meaning::branch_around_masked_lanes;
use crate::{
    Block, Cfg, Dominators, Error, Function, Module, Op, Result, Signature, SymbolId, Type, Value,
    limits,
};

/// Checks a whole module by LLVM's rules. What [`read`](crate::read()) and the builder give has
/// passed already.
pub fn verify(module: &Module) -> Result<()> {
    check_symbols(module)?;
    let mut verifier = Verifier::default();
    module.symbols.keys().try_for_each(|symbol| match module.body(symbol) {
        Some(body) => verifier.check(module, body, Rules::Source(symbol)),
        None => Ok(()),
    })
}

/// Checks functions one after another, reusing memory.
#[derive(Clone, Debug, Default)]
pub struct Verifier {
    cfg: Cfg,
    dominators: Dominators,
    /// For each value, whether it has been passed in its block, or checked as a constant. Numbers
    /// and labels are checked first, in one sweep.
    seen: Vec<bool>,
    /// For each block, the last phi to expect it, and whether that phi has named it.
    expected_by: Vec<Option<(Value, bool)>>,
    unreachable_edges: FxHashSet<(Block, Block)>,
    cases: Vec<u128>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Rules {
    /// LLVM's, for the body of this symbol.
    Source(SymbolId),
    /// Those that every pass must keep.
    Lowered,
}

impl Rules {
    fn signature(self, module: &Module) -> Option<&Signature> {
        let Self::Source(symbol) = self else { return None };
        Some(&module.signatures[module.callable(symbol)?.signature])
    }
}

fn fault(function: &Function, value: Value, message: impl std::fmt::Display) -> Error {
    Error::new(function.line(value), message)
}

/// The message for a `switch` that lists a number twice.
pub(crate) fn repeated_case(case: impl std::fmt::Display) -> String {
    format!("this `switch` has two cases for {case}")
}

impl Verifier {
    /// Checks what holds after any pass: each reachable block ends in its only terminator, phis
    /// come first and match the predecessors, definitions dominate their uses, and arithmetic
    /// keeps to one type. Pointers may have become integers, and aliases may be unresolved.
    pub fn function(&mut self, module: &Module, function: &Function) -> Result<()> {
        self.check(module, function, Rules::Lowered)
    }

    /// Checks a new function by LLVM's rules, and then empties its unreachable blocks, where an
    /// instruction may use itself. The branches of masked accesses are made last.
    pub(crate) fn admit(
        &mut self,
        module: &Module,
        symbol: SymbolId,
        function: &mut Function,
    ) -> Result<()> {
        self.check(module, function, Rules::Source(symbol))?;
        if self.cfg.order().len() < function.block_count() {
            function.empty_unreachable_blocks(&self.cfg, |_, _| true);
        }
        branch_around_masked_lanes(function);
        Ok(())
    }

    fn check(&mut self, module: &Module, function: &Function, rules: Rules) -> Result<()> {
        if function.block_count() == 0 {
            return Err(Error::new(function.current_line, "a function's body needs a block"));
        }
        self.cfg.compute(function);
        if function.block_count() > 1 {
            self.dominators.compute(&self.cfg);
        }
        self.seen.clear();
        self.seen.extend(function.operations().iter().map(types::is_sound_number));
        for block in function.blocks() {
            self.seen[function.label(block).index()] =
                function[function.label(block)].op == Op::Label;
        }
        self.expected_by.clear();
        self.expected_by.resize(function.block_count(), None);
        self.unreachable_edges = FxHashSet::default();
        if let Rules::Source(symbol) = rules {
            symbols::check_parameters(module, symbol, function)?;
            for block in function.blocks().filter(|&block| !self.cfg.is_reachable(block)) {
                self.unreachable_edges
                    .extend(self.cfg.successors(block).iter().map(|&to| (block, to)));
            }
        }
        for block in function.blocks() {
            if rules != Rules::Lowered || self.cfg.is_reachable(block) {
                self.check_block(module, function, block, rules)?;
            }
        }
        Ok(())
    }

    fn check_block(
        &mut self,
        module: &Module,
        function: &Function,
        block: Block,
        rules: Rules,
    ) -> Result<()> {
        let is_reachable = self.cfg.is_reachable(block);
        let mut may_be_phi = true;
        let last = function.last(block);
        let Some(last) = last.filter(|&last| function[last].op.is_terminator()) else {
            return Err(fault(
                function,
                last.unwrap_or(function.label(block)),
                format_args!("{block} has no terminator"),
            ));
        };
        for inst in function.insts(block) {
            let op = function[inst].op;
            match rules {
                Rules::Source(_) => check_types(module, function, inst),
                Rules::Lowered => types::check_lowered(module, function, inst),
            }
            .map_err(|message| fault(function, inst, message))?;
            may_be_phi &= op == Op::Phi;
            if may_be_phi {
                self.check_phi(module, function, inst, block, rules)?;
            } else if op == Op::Phi {
                return Err(fault(
                    function,
                    inst,
                    "a `phi` must come before the other instructions of its block",
                ));
            } else if op == Op::VaStart
                && rules.signature(module).is_some_and(|own| own.variadic_after.is_none())
            {
                return Err(fault(function, inst, "`va_start` needs a function that takes `...`"));
            } else if op.is_terminator() && inst != last {
                return Err(fault(
                    function,
                    inst,
                    format_args!("`{}` must end its block", op.name()),
                ));
            } else {
                for &operand in function.args(inst) {
                    match function.block_of(operand) {
                        None if self.seen[operand.index()] => {}
                        Some(home) if home == block && self.seen[operand.index()] => {}
                        Some(home) if home != block && self.dominators.dominates(home, block) => {}
                        Some(_) if !is_reachable => {}
                        _ => {
                            self.check_use(module, function, Use { inst, operand, block }, rules)?
                        }
                    }
                }
            }
            self.seen[inst.index()] = true;
        }
        self.check_terminator(module, function, last, rules)
    }

    fn check_use(
        &mut self,
        module: &Module,
        function: &Function,
        used: Use,
        rules: Rules,
    ) -> Result<()> {
        let Use { inst, mut operand, block } = used;
        if rules == Rules::Lowered {
            operand = function.resolve(operand);
            if function[operand].op == Op::Result && function.block_of(operand).is_none() {
                operand = function.args(operand).first().copied().unwrap_or(operand);
            }
        }
        let is_available = match function.block_of(operand) {
            None => {
                return self
                    .check_constant(module, function, operand, rules, 0)
                    .map_err(|message| fault(function, inst, message));
            }
            // A phi reads its operand at the end of the predecessor.
            Some(home) if home == block => {
                function[inst].op == Op::Phi || self.seen[operand.index()]
            }
            Some(home) => self.dominators.dominates(home, block) || !self.cfg.is_reachable(block),
        };
        if is_available {
            return Ok(());
        }
        let user = function[inst].op.name();
        let maker = function[operand].op.name();
        let error = fault(
            function,
            inst,
            format_args!("this `{user}` uses a value that is not defined on every path to it"),
        );
        Err(match function.line(operand).0 {
            0 => error.with_note(format_args!("the value is {operand}, a `{maker}`")),
            line => error.with_note(format_args!("the value is the `{maker}` on line {line}")),
        })
    }

    /// Checks an operand that is in no block.
    fn check_constant(
        &mut self,
        module: &Module,
        function: &Function,
        value: Value,
        rules: Rules,
        depth: u32,
    ) -> Result<(), String> {
        if self.seen[value.index()] {
            return Ok(());
        }
        let op = function[value].op;
        if depth > limits::NESTING {
            return Err(format!("a constant nests deeper than the limit of {}", limits::NESTING));
        }
        let is_instruction = |&operand: &Value| {
            function.block_of(operand).is_some() || function[operand].op == Op::Param
        };
        if op != Op::Alias
            && (!op.effects().is_empty() && op != Op::Node
                || function.args(value).iter().any(is_instruction))
        {
            return Err(format!("the operand {value}, a `{}`, is in no block", op.name()));
        }
        if rules != Rules::Lowered {
            check_types(module, function, value)?;
        }
        for &operand in function.args(value) {
            self.check_constant(module, function, operand, rules, depth + 1)?;
        }
        self.seen[value.index()] = true;
        Ok(())
    }

    fn check_phi(
        &mut self,
        module: &Module,
        function: &Function,
        phi: Value,
        block: Block,
        rules: Rules,
    ) -> Result<()> {
        let about = |from: Block, message: &str| {
            let error = fault(function, phi, format_args!("this `phi` {message}"));
            match function.first(from).map_or(0, |first| function.line(first).0) {
                0 => error.with_note(format_args!("the block is {from}")),
                line => {
                    error.with_note(format_args!("the block's first instruction is on line {line}"))
                }
            }
        };
        if block == Block::ENTRY {
            return Err(fault(function, phi, "the entry block cannot have a `phi`"));
        }
        for predecessor in self.cfg.predecessors(block) {
            self.expected_by[predecessor.index()] = Some((phi, false));
        }
        for (operand, from) in function.incoming(phi) {
            let expectation = self.expected_by[from.index()].replace((phi, true));
            match expectation.filter(|&(owner, _)| owner == phi) {
                Some((_, false)) => {}
                Some((_, true)) => return Err(about(from, "has two values for one block")),
                None if rules == Rules::Lowered && !self.cfg.is_reachable(from) => continue,
                None if self.unreachable_edges.contains(&(from, block)) => {}
                None => {
                    return Err(about(from, "has a value for a block that does not branch here"));
                }
            }
            self.check_use(module, function, Use { inst: phi, operand, block: from }, rules)?;
        }
        let is_missed = |from: &&Block| self.expected_by[from.index()] != Some((phi, true));
        match self.cfg.predecessors(block).iter().find(is_missed) {
            Some(&from) => Err(about(from, "has no value for a block that branches here")),
            None => Ok(()),
        }
    }

    fn check_terminator(
        &mut self,
        module: &Module,
        function: &Function,
        last: Value,
        rules: Rules,
    ) -> Result<()> {
        let args = function.args(last);
        if args.contains(&function.label(Block::ENTRY)) {
            return Err(fault(function, last, "nothing may branch to the entry block"));
        }
        match function[last].op {
            Op::Ret if let Some(signature) = rules.signature(module) => {
                let declared = signature.result.ty;
                let given = args.first().map_or(Type::VOID, |&value| function[value].ty);
                if given != declared {
                    let declared = module.types.display(declared);
                    let given = module.types.display(given);
                    return Err(fault(
                        function,
                        last,
                        format_args!("this function returns `{declared}`, not `{given}`"),
                    ));
                }
            }
            Op::Switch => {
                self.cases.clear();
                self.cases.extend(args.iter().skip(2).filter_map(|&case| function.bits(case)));
                self.cases.sort_unstable();
                if let Some(pair) = self.cases.windows(2).find(|pair| pair[0] == pair[1]) {
                    let case = function[args[0]].ty.signed(pair[0]);
                    return Err(fault(function, last, repeated_case(case)));
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// An instruction's need for an operand in a block.
#[derive(Clone, Copy)]
struct Use {
    inst: Value,
    operand: Value,
    block: Block,
}
