//! Walks the source function, and hands its instructions to the builder.

use tablewright_ir::limits::INT_BITS;
use tablewright_ir::{Access, Align, Attr, Block, Cfg, EntityRef, Flags, Op, Operation, Result};
use tablewright_ir::{PackedOption, Shape, Type, Value};

use super::control::{self, Edges};
use super::cpu::{self, Translated};
use super::memory::{Place, address, transfer};
use super::{Builder, Values, convention, dag, switch};
use crate::buffers::refill;

#[derive(Default)]
pub(super) struct Translator {
    /// What each value of the source function has become.
    translations: Vec<PackedOption<Value>>,
    /// The translated operands of one instruction at a time.
    args: Vec<Value>,
    /// The phis of the source, block by block.
    phis: Vec<Value>,
    /// For one phi at a time, the source value that comes from each source block.
    incoming: Vec<Option<Value>>,
    /// For one phi at a time, the registers that reach it.
    edges: Edges,
}

impl Translator {
    /// Builds the legal function, and makes `cfg` its graph.
    pub fn run(&mut self, b: &mut Builder<'_>, cfg: &mut Cfg) -> Result<()> {
        let source = b.source();
        cfg.compute(source);
        refill(&mut self.translations, source.value_count(), None.into());
        self.phis.clear();
        self.parameters(b)?;
        for &block in cfg.order() {
            self.block(b, block)?;
        }

        // Phis come last: they may name later values, and expansions have moved their edges.
        cfg.compute(b.out);
        refill(&mut self.incoming, source.block_count(), None);
        for position in 0..self.phis.len() {
            let phi = self.phis[position];
            let block = source.block_of(phi).expect("a phi is an instruction");
            self.complete_phi(b, phi, cfg.predecessors(block));
        }
        b.check()
    }

    fn parameters(&mut self, b: &mut Builder<'_>) -> Result<()> {
        if b.legality.integers.is_empty() {
            b.fail(format_args!("{} has no register class for integers", b.tables.name));
        }
        let source = b.source();
        source.params().iter().for_each(|&param| check_type(b, source[param].ty));
        b.check()?;
        let mut by_convention = b.tables.cpu.map(|cpu| cpu::receive_parameters(b, cpu).into_iter());
        for (index, &param) in source.params().iter().enumerate() {
            b.check()?;
            self.translations[param.index()] = match &mut by_convention {
                Some(values) => values.next().into(),
                None => convention::receive_parameter(b, index, source[param].ty).into(),
            };
        }
        b.check()
    }

    fn block(&mut self, b: &mut Builder<'_>, block: Block) -> Result<()> {
        let source = b.source();
        // The entry goes on from where the parameters left off.
        if block != Block::ENTRY {
            b.out.block = block;
        }
        for inst in source.insts(block) {
            b.out.current_line = source.line(inst);
            check_type(b, source[inst].ty);
            self.args.clear();
            if source[inst].op == Op::Phi {
                self.phis.push(inst);
            } else {
                for &arg in source.args(inst) {
                    let arg = self.operand(b, arg);
                    self.args.push(arg);
                }
            }
            b.check()?;
            let outcome = b.tables.cpu.and_then(|cpu| cpu::translate(b, cpu, inst, &self.args));
            self.translations[inst.index()] = match outcome {
                Some(Translated::To(value)) => value.into(),
                Some(Translated::Left) => {
                    // Its result may be named by a `ret` that is not reached this way now.
                    self.translations[inst.index()] = b.undef(source[inst].ty).into();
                    return b.check();
                }
                None => translate(b, inst, &self.args).into(),
            };
            b.check()?;
        }
        Ok(())
    }

    /// Gives a source phi's registers their operands, one for each of `predecessors`.
    fn complete_phi(&mut self, b: &mut Builder<'_>, phi: Value, predecessors: &[Block]) {
        for (value, from) in b.source().incoming(phi) {
            self.incoming[from.index()] = Some(value);
        }
        b.out.current_line = b.source().line(phi);
        self.edges.clear();
        for &from in predecessors {
            let value = self.incoming[b.out.origin(from).index()].expect("the phi is verified");
            let terminator = b.out.reopen(from);
            let value = self.operand(b, value);
            if !b.has_failed() {
                control::add_edge(b, &mut self.edges, value);
                // Each register of each edge will take a copy, which costs as much as a value.
                b.require_room(8 * self.edges.width() * predecessors.len());
            }
            b.out.close(from, terminator);
        }
        if !b.has_failed() {
            let phi = self.operand(b, phi);
            control::connect_phi(b, phi, &self.edges);
        }
    }

    /// What a source value has become.
    #[inline]
    fn operand(&mut self, b: &mut Builder<'_>, value: Value) -> Value {
        self.translations[value.index()].expand().unwrap_or_else(|| self.constant(b, value))
    }

    #[inline(never)]
    fn constant(&mut self, b: &mut Builder<'_>, constant: Value) -> Value {
        let source = b.source();
        let Operation { op, ty, attr, .. } = source[constant];
        check_type(b, ty);
        let ty = b.without_pointers(ty);
        let value = match (op, attr, source.bits(constant)) {
            (_, Attr::Block(block), _) => b.out.label(block),
            (_, _, Some(bits)) => b.out.constant(ty, bits),
            (Op::Zero, ..) => b.zero(ty),
            (Op::Undef, ..) => b.undef(ty),
            // An expression may need code, so each use gets its own.
            _ => {
                let args: Values =
                    source.args(constant).iter().map(|&it| self.operand(b, it)).collect();
                let value = if b.has_failed() { None } else { translate(b, constant, &args) };
                return value.unwrap_or_else(|| b.undef(ty));
            }
        };
        self.translations[constant.index()] = value.into();
        value
    }
}

#[inline]
fn check_type(b: &mut Builder<'_>, ty: Type) {
    if ty.element().bits() > INT_BITS || ty.is_aggregate() {
        check_large_type(b, ty);
    }
}

#[cold]
fn check_large_type(b: &mut Builder<'_>, ty: Type) {
    match b.module().types.get(ty).map(|aggregate| &aggregate.shape) {
        None => b.refuse(format_args!("{}, an integer of over {INT_BITS} bits,", ty.element())),
        Some(Shape::Array(_, 0)) => {}
        Some(Shape::Array(element, _)) => check_type(b, *element),
        Some(Shape::Struct { fields, .. }) => fields.iter().for_each(|&ty| check_type(b, ty)),
        Some(Shape::Opaque(name)) => b.refuse(format_args!("a value of type `{name}`")),
        Some(_) => b.refuse("this type"),
    }
}

/// Handles what needs the source's pointer types or blocks; the rest goes to `emit`.
fn translate(b: &mut Builder<'_>, inst: Value, args: &[Value]) -> Option<Value> {
    let source = b.source();
    let operation @ Operation { op, ty, flags, attr } = source[inst];
    let space_of = |arg: usize| source[source.args(inst)[arg]].ty.space().unwrap_or_default();
    let place = |arg: usize, align: Align| Place {
        address: args[arg],
        access: Access::new(space_of(arg), align),
        flags: flags - Flags::INLINE,
    };
    let align = operation.access().unwrap_or_default().align;
    match (op, attr) {
        (Op::Phi, _) => return Some(control::add_phi(b, ty)),
        (Op::Gep, _) => return Some(address::element_address(b, ty, args)),
        // A broken promise gives poison, which must still be a value of its type.
        (Op::Trunc, _) => return Some(b.emit(operation.flagged(Flags::empty()), args)),
        (Op::PtrMask, _) => {
            let mask = dag::cast(b, Op::SExt, b.ty(args[0]), args[1]);
            return Some(dag::and(b, args[0], mask));
        }
        (Op::AddrSpaceCast, _) => {
            let spaces = Attr::Cast(space_of(0), ty.space().unwrap_or_default());
            return Some(b.emit(operation.with(spaces), args));
        }
        (Op::Alloca | Op::StackSave, _) => return Some(address::stack_address(b, operation, args)),
        (Op::VaArg, _) => return Some(address::next_argument(b, ty, args[0], space_of(0))),
        (Op::Call, _) if flags.contains(Flags::MUST_TAIL) => b.refuse("a `musttail` call"),
        (Op::IndirectBr | Op::ReturnAddress | Op::FrameAddress, _) => {
            b.refuse(format_args!("`{}`", op.name()));
        }
        (Op::Call, Attr::Signature(signature)) => return convention::call(b, signature, args, ty),
        (Op::StackRestore, _) => address::restore_stack(b, args[0], space_of(0)),
        (Op::MemCpy, Attr::Transfer(to, from)) => {
            transfer::copy(b, place(0, to), place(1, from), args[2])
        }
        (Op::MemMove, Attr::Transfer(to, from)) => {
            transfer::move_memory(b, place(0, to), place(1, from), args[2]);
        }
        (Op::MemSet, _) => transfer::fill(b, place(0, align), args[1], args[2]),
        (_, Attr::Unsupported(what)) => b.refuse(&b.module().unsupported[what]),
        (Op::Br | Op::Unreachable, _) => _ = b.out.append(operation, args),
        (Op::CondBr, _) => control::branch(b, args[0], [args[1], args[2]], flags),
        (Op::Switch, _) => switch::switch(b, args, flags),
        (Op::Ret, _) => {
            if let Some(&result) = args.first() {
                convention::return_result(b, result);
            }
            b.out.append(Operation::new(Op::Ret, Type::VOID), &[]);
        }
        _ => return Some(b.emit(operation, args)),
    }
    None
}
