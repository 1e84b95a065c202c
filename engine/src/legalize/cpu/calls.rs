//! Calls, and the tail calls that can take their caller's place.

use smallvec::SmallVec;
use tablewright_ir::{Access, AddrSpace, Attr, Extension, Flags, Function, Op, Operation};
use tablewright_ir::{Parameter, Signature, Type, Value};

use super::function::receive;
use super::passage::{Assigner, Naming, Part, Passage, Passages, Spot, Way};
use super::passage::{put_together, take_apart};
use super::stack::{access_to, in_arguments, incoming, outgoing};
use super::{Translated, read, write};
use crate::legalize::convention::copy_to_stack;
use crate::legalize::{Builder, Values};
use crate::tables::cpu::CpuInfo;

/// Where the arguments and the result of a call go.
struct Plan<'a> {
    cpu: &'static CpuInfo,
    signature: &'a Signature,
    /// There are none if the result goes to memory.
    results: Option<Passages>,
    hidden: Passages,
    arguments: SmallVec<[Passages; 6]>,
    stack_bytes: u64,
}

/// What is ready to be put in its place.
#[derive(Default)]
struct Cargo {
    parts: SmallVec<[(Part, Value); 8]>,
    /// Each `byval` argument that goes on the stack, by its position, with its offset there.
    objects: SmallVec<[(usize, u64); 1]>,
}

/// `operands` are the callee and then the arguments.
pub fn translate(
    b: &mut Builder<'_>,
    cpu: &'static CpuInfo,
    inst: Value,
    operands: &[Value],
) -> Translated {
    let Operation { flags, attr, .. } = b.source()[inst];
    let Attr::Signature(signature) = attr else { unreachable!("a call has a signature") };
    let plan = Plan::new(b, cpu, &b.module().signatures[signature]);
    b.frame.returns_twice |= plan.signature.returns_twice;
    // A linker makes a way to a function of another shared object.
    let callee = match b.out[operands[0]] {
        named @ Operation { op: Op::GotSymbol, .. } => {
            b.out.leaf(Operation { op: Op::Symbol, ..named })
        }
        _ => operands[0],
    };
    if flags.contains(Flags::TAIL) && plan.may_leave(b, flags) && is_last_act(b.source(), inst) {
        plan.leave(b, callee, &operands[1..]);
        return Translated::Left;
    }
    if flags.contains(Flags::MUST_TAIL) {
        b.refuse("a `musttail` call that needs its caller's frame");
    }
    Translated::To(plan.enter(b, callee, &operands[1..]))
}

/// Makes a call, and gives its result if it has one.
pub fn call(
    b: &mut Builder<'_>,
    cpu: &'static CpuInfo,
    callee: Value,
    signature: &Signature,
    arguments: &[Value],
) -> Option<Value> {
    Plan::new(b, cpu, signature).enter(b, callee, arguments)
}

/// Whether all that follows a call is the return of its result, or of none.
fn is_last_act(source: &Function, call: Value) -> bool {
    let Some(mut next) = source.next(call) else { return false };
    let mut result = call;
    if let (Op::Br, &[label]) = (source[next].op, source.args(next))
        && let Some(block) = source.labelled(label)
    {
        let from = source.block_of(call);
        let Some(first) = source.first(block) else { return false };
        next = first;
        // Looking through a long phi for each of its calls would take quadratic time.
        const LONGEST_PHI: usize = 512;
        if source[first].op == Op::Phi {
            let mut incoming = source.incoming(first).take(LONGEST_PHI);
            if incoming.any(|(value, block)| value == call && Some(block) == from) {
                result = first;
            }
            next = source.next(first).unwrap_or(first);
        }
    }
    source[next].op == Op::Ret && source.args(next).iter().all(|&returned| returned == result)
}

impl<'a> Plan<'a> {
    fn new(b: &mut Builder<'_>, cpu: &'static CpuInfo, signature: &'a Signature) -> Self {
        let mut assigner = Assigner::for_arguments(cpu, signature.variadic_after.is_some());
        let results = Assigner::result(b, cpu, &signature.result);
        let hidden = if results.is_some() { Passages::new() } else { assigner.hidden_argument(b) };
        let fixed = signature.variadic_after.unwrap_or(u32::MAX);
        let assign = |(position, param)| {
            assigner.argument(
                b,
                param,
                if position < fixed { Naming::Fixed } else { Naming::Variable },
            )
        };
        let arguments = (0..).zip(&signature.params).map(assign).collect();
        Self { cpu, signature, results, hidden, arguments, stack_bytes: assigner.stack }
    }

    /// Whether the callee can do without this function's frame, and gives what its caller expects.
    fn may_leave(&self, b: &mut Builder<'_>, flags: Flags) -> bool {
        let own = b.signature();
        let is_required = flags.contains(Flags::MUST_TAIL);
        let is_forbidden =
            b.module().callable(b.symbol()).is_some_and(|it| it.attributes.no_tail_calls);
        // A `musttail` call has its caller's parameters, so its arguments fit where those were.
        let is_allowed = match is_required {
            true => own.variadic_after.is_none() && self.signature.fits(own),
            false => !is_forbidden && self.stack_bytes == 0 && self.results.is_some(),
        };
        let extension = own.result.extension;
        is_allowed
            && (extension == Extension::Any || extension == self.signature.result.extension)
            && !self.signature.returns_twice
            && self.signature.params.iter().all(|param| param.by_value.is_none())
            && self.arguments.iter().flatten().all(|passage| passage.way == Way::Direct)
            && !self.passes_in_saved_register(b)
            && b.tables.root(&Operation::new(Op::TailCall, Type::VOID)).is_some()
    }

    /// The epilogue would give such a register its old value back.
    fn passes_in_saved_register(&self, b: &Builder<'_>) -> bool {
        let lists = self.cpu.callee_saved.iter().filter(|&&(needed, _)| b.legality.holds(needed));
        let passages = self.hidden.iter().chain(self.arguments.iter().flatten());
        passages.flat_map(|passage| &passage.parts).any(|part| match part.spot {
            Spot::Register(register) => lists
                .clone()
                .any(|(_, saved)| saved.iter().any(|&it| b.tables.overlap(it, register))),
            Spot::Stack(_) => false,
        })
    }

    fn leave(&self, b: &mut Builder<'_>, callee: Value, arguments: &[Value]) {
        let cargo = self.prepare(b, b.frame.result_address, arguments);
        let stack = (self.stack_bytes > 0).then(|| incoming(b, self.cpu));
        self.load(b, &cargo, stack, arguments);
        b.out.append(Operation::new(Op::TailCall, Type::VOID), &[callee]);
    }

    fn enter(&self, b: &mut Builder<'_>, callee: Value, arguments: &[Value]) -> Option<Value> {
        let cpu = self.cpu;
        let ty = self.signature.result.ty;
        let in_memory = self.results.is_none().then(|| room_for(b, ty));
        let cargo = self.prepare(b, in_memory, arguments);
        // Where the stack pointer moves, no fixed part of the frame can be at the bottom.
        let pushed = (self.stack_bytes > 0 && b.grows_stack())
            .then(|| self.stack_bytes.next_multiple_of(cpu.stack_alignment) as i64);
        let stack = match pushed {
            Some(bytes) => Some(move_stack(b, cpu, -bytes)),
            None => (self.stack_bytes > 0).then(|| outgoing(b, cpu, self.stack_bytes)),
        };
        self.load(b, &cargo, stack, arguments);
        b.out.append(Operation::new(Op::Enter, Type::VOID), &[callee]);
        let scalars: Values = self.results.iter().flatten().map(|it| receive(b, cpu, it)).collect();
        if let Some(bytes) = pushed {
            move_stack(b, cpu, bytes);
        }
        match in_memory {
            Some(address) => Some(b.load(ty, address, access_to(b, ty), Flags::empty())),
            None => (ty != Type::VOID).then(|| put_together(b, ty, &mut scalars.into_iter())),
        }
    }

    /// Does all that may itself need a call.
    fn prepare(
        &self,
        b: &mut Builder<'_>,
        result_address: Option<Value>,
        arguments: &[Value],
    ) -> Cargo {
        let mut cargo = Cargo::default();
        for (passage, address) in self.hidden.iter().zip(result_address) {
            cargo.add(b, passage, address);
        }
        let mut scalars = Values::new();
        for (position, (param, passages)) in
            self.signature.params.iter().zip(&self.arguments).enumerate()
        {
            let argument = match (param.by_value, &passages[..]) {
                (_, [Passage { way: Way::InPlace, parts, .. }])
                    if let Spot::Stack(offset) = parts[0].spot =>
                {
                    cargo.objects.push((position, offset));
                    continue;
                }
                (Some(pointee), _) => copy_to_stack(b, arguments[position], param, pointee),
                (None, _) => arguments[position],
            };
            scalars.clear();
            take_apart(b, argument, &mut scalars);
            passages
                .iter()
                .zip(&scalars)
                .for_each(|(passage, &scalar)| cargo.add(b, passage, scalar));
        }
        cargo
    }

    /// Puts the arguments in their places. `stack` is the address of those in memory, if any are.
    fn load(&self, b: &mut Builder<'_>, cargo: &Cargo, stack: Option<Value>, arguments: &[Value]) {
        if let Some(stack) = stack {
            for &(position, offset) in &cargo.objects {
                let (to, access) = in_arguments(b, self.cpu, stack, offset as i64);
                copy_object(b, to, access, arguments[position], &self.signature.params[position]);
            }
            for &(part, value) in &cargo.parts {
                if let Spot::Stack(offset) = part.spot {
                    let (address, access) = in_arguments(b, self.cpu, stack, offset as i64);
                    b.store(value, address, access, Flags::empty());
                }
            }
        }
        for &(part, value) in &cargo.parts {
            if let (Spot::Register(register), false) = (part.spot, b.out.is_undef(value)) {
                write(b, register, value);
            }
        }
    }
}

impl Cargo {
    fn add(&mut self, b: &mut Builder<'_>, passage: &Passage, mut value: Value) {
        if passage.way == Way::Indirect {
            let copy = room_for(b, passage.ty);
            b.store(value, copy, access_to(b, passage.ty), Flags::empty());
            value = copy;
        }
        self.parts.extend(passage.parts.iter().copied().zip(passage.split(b, value)));
    }
}

fn room_for(b: &mut Builder<'_>, ty: Type) -> Value {
    b.add_slot(b.module().size_of(ty), b.module().align_of(ty))
}

fn copy_object(b: &mut Builder<'_>, to: Value, to_access: Access, from: Value, param: &Parameter) {
    let pointee = param.by_value.unwrap_or_default();
    let align = param.align.unwrap_or_else(|| b.module().align_of(pointee));
    let bytes = b.int(b.ty(to), b.module().size_of(pointee).into());
    b.copy_memory(to, to_access, from, Access::new(AddrSpace(0), align), bytes, Flags::empty());
}

/// Adds to the stack pointer, and gives its new value.
fn move_stack(b: &mut Builder<'_>, cpu: &CpuInfo, bytes: i64) -> Value {
    let old = read(b, cpu.stack_pointer, cpu.pointer);
    let new = b.offset(old, bytes);
    write(b, cpu.stack_pointer, new);
    b.frame.is_dynamic = true;
    new
}
