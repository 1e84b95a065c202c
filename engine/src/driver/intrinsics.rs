//! Turns calls to the intrinsics that a target declares into its nodes.

use smallvec::SmallVec;
use tablewright_ir::{Attr, Definition, EntityRef, Error, Function, Line, Module, NodeId, Op};
use tablewright_ir::{Operation, SymbolId, Type, UnsupportedId, Value};

use crate::buffers::refill;
use crate::tables::cpu::Work;
use crate::tables::{NodeInfo, NodeType, Tables};

const PREFIX: &str = "llvm.";

/// What a call to a symbol means.
#[derive(Clone, Copy, PartialEq)]
enum Callee {
    Function,
    Node(NodeId),
    /// A function of a `Cpu`'s library.
    Routine(u16),
    UnknownIntrinsic,
}

/// Why a call is no node.
#[derive(Clone, Copy)]
enum Fault {
    Unknown,
    Signature(NodeId),
    /// The argument at this position must be a constant.
    NotConstant(usize),
}

/// A call that was made [`Op::Unsupported`]. It is an error only if it survives until legalization.
struct Rejected {
    line: Line,
    callee: SymbolId,
    construct: UnsupportedId,
    fault: Fault,
}

#[derive(Default)]
pub(super) struct Intrinsics {
    callees: Vec<Callee>,
    rejected: Vec<Rejected>,
}

impl Intrinsics {
    pub(super) fn bind(&mut self, module: &mut Module, tables: &Tables) {
        self.rejected.clear();
        refill(&mut self.callees, module.symbols.len(), Callee::Function);
        for (id, symbol) in &module.symbols {
            if symbol.name.starts_with(PREFIX) && module.callable(id).is_some() {
                let is_it = |work| matches!(work, Work::Intrinsic(name) if *name == *symbol.name);
                let routine = || tables.cpu?.routine(is_it).map(Callee::Routine);
                let node = find_node(tables, &symbol.name).map(Callee::Node);
                self.callees[id.index()] =
                    node.or_else(routine).unwrap_or(Callee::UnknownIntrinsic);
            }
        }
        if self.callees.iter().all(|&callee| callee == Callee::Function) {
            return;
        }
        let mut calls = SmallVec::<[Value; 32]>::new();
        for symbol in module.symbols.keys() {
            if let Some(mut body) = swap_body(module, symbol, None) {
                calls.extend(body.values_where(|it| it.op == Op::Call));
                calls.drain(..).for_each(|call| self.bind_call(module, tables, &mut body, call));
                swap_body(module, symbol, Some(body));
            }
        }
    }

    fn bind_call(
        &mut self,
        module: &mut Module,
        tables: &Tables,
        body: &mut Function,
        call: Value,
    ) {
        let Some(callee) = body.callee(call) else { return };
        let checked = match self.callees[callee.index()] {
            Callee::Function => return,
            Callee::Routine(number) => {
                let named = body.args(call)[0];
                return body[named].attr = Attr::Routine(number);
            }
            Callee::UnknownIntrinsic => Err(Fault::Unknown),
            Callee::Node(node) => check_call(module, body, call, node, tables).map(|()| node),
        };
        let (op, attr) = match checked {
            Ok(node) => (Op::Node, Attr::Node(node, tables.node(node).effects)),
            Err(fault) => {
                let name = format!("the intrinsic `{}`", module.symbols[callee].name);
                let construct = module.unsupported.push(name.into());
                self.rejected.push(Rejected { line: body.line(call), callee, construct, fault });
                (Op::Unsupported, Attr::Unsupported(construct))
            }
        };
        let operands: SmallVec<[Value; 8]> = SmallVec::from_slice(&body.args(call)[1..]);
        body.set_args(call, &operands);
        body[call] = Operation { op, attr, ..body[call] };
    }

    /// If `error` is the refusal of a rejected call, one that says what is wrong with the call.
    pub(super) fn explain(&self, error: Error, module: &Module, tables: &Tables) -> Error {
        let Some(&Rejected { line, callee, fault, .. }) = self.rejected.iter().find(|call| {
            call.line == error.line()
                && error.message().contains(&*module.unsupported[call.construct])
        }) else {
            return error;
        };
        let name = &module.symbols[callee].name;
        match fault {
            Fault::Unknown => match nearest_name(tables, name) {
                Some(near) => error.with_note(format_args!("did you mean `{near}`?")),
                None => error,
            },
            Fault::Signature(node) => {
                Error::new(line, format_args!("the call does not fit the intrinsic `{name}`"))
                    .with_note(signature(tables, node))
            }
            Fault::NotConstant(index) => Error::new(
                line,
                format_args!("argument {} of `{name}` must be a constant", index + 1),
            ),
        }
    }
}

pub(super) fn swap_body(
    module: &mut Module,
    symbol: SymbolId,
    body: Option<Box<Function>>,
) -> Option<Box<Function>> {
    match &mut module.symbols[symbol].definition {
        Definition::Function(callable) => std::mem::replace(&mut callable.body, body),
        _ => None,
    }
}

/// The intrinsic of this name, or else the overloaded one whose name is the longest prefix of it.
fn find_node(tables: &Tables, name: &str) -> Option<NodeId> {
    let find = |name: &str| tables.node_named(name);
    let is_overloaded = |&node: &NodeId| {
        let NodeInfo { results, params, .. } = *tables.node(node);
        tables[results].iter().chain(&tables[params]).any(|ty| !matches!(ty, NodeType::Exact(_)))
    };
    let prefixes = name.rmatch_indices('.').map(|(dot, _)| &name[..dot]);
    (find(name).or_else(|| prefixes.filter_map(find).find(is_overloaded)))
        .or_else(|| find(&with_opaque_pointers(name)))
}

/// With typed pointers, a name spells what each points at: `.p3f32` for `.p3`.
fn with_opaque_pointers(name: &str) -> String {
    let parts = name.split('.').map(|part| {
        let digits = part
            .strip_prefix('p')
            .map_or(0, |rest| rest.bytes().take_while(u8::is_ascii_digit).count());
        if digits > 0 { &part[..=digits] } else { part }
    });
    parts.collect::<Vec<_>>().join(".")
}

fn check_call(
    module: &Module,
    body: &Function,
    call: Value,
    node: NodeId,
    tables: &Tables,
) -> Result<(), Fault> {
    let info = tables.node(node);
    let (result, arguments) = (body[call].ty, &body.args(call)[1..]);
    let mut types = SmallVec::<[Type; 8]>::new();
    match module.types.get(result) {
        Some(aggregate) => {
            types.extend(aggregate.members().take(info.results.len() + 1).map(|(ty, _)| ty))
        }
        None => types.extend((result != Type::VOID).then_some(result)),
    }
    let counts_fit = (types.len(), arguments.len()) == (info.results.len(), info.params.len());
    types.extend(arguments.iter().map(|&argument| body[argument].ty));
    let pairs = tables[info.results].iter().chain(&tables[info.params]).zip(types.iter().copied());
    let overloads =
        pairs.clone().filter(|(ty, _)| !matches!(ty, NodeType::Exact(_) | NodeType::Same(_)));
    let fits = |(wanted, ty): (&NodeType, Type)| match *wanted {
        NodeType::Exact(exact) => ty == exact,
        NodeType::AnyInt => ty.element().is_int(),
        NodeType::AnyFloat => ty.element().is_float(),
        NodeType::AnyPointer => ty.is_pointer(),
        NodeType::Any => true,
        NodeType::Same(number) => {
            overloads.clone().nth(number.into()).is_some_and(|(_, other)| other == ty)
        }
    };
    if !counts_fit || !pairs.clone().all(fits) {
        return Err(Fault::Signature(node));
    }
    let must_be_constant =
        |index: usize| info.immediate_params.unbounded_shr(index as u32) & 1 == 1;
    let is_faulty =
        |&index: &usize| must_be_constant(index) && body.bits(arguments[index]).is_none();
    (0..arguments.len()).find(is_faulty).map_or(Ok(()), |index| Err(Fault::NotConstant(index)))
}

/// An intrinsic's types, with `T0`, `T1` and so on for those that it is overloaded on.
fn signature(tables: &Tables, node: NodeId) -> String {
    let info = tables.node(node);
    let mut overloads = Vec::new();
    let mut name = |ty: &NodeType| {
        let kind = match ty {
            NodeType::Exact(ty) => return ty.to_string(),
            NodeType::Same(number) => return format!("T{number}"),
            NodeType::AnyInt => "integer",
            NodeType::AnyFloat => "float",
            NodeType::AnyPointer => "pointer",
            NodeType::Any => "type",
        };
        overloads.push(format!(", for any {kind} T{}", overloads.len()));
        format!("T{}", overloads.len() - 1)
    };
    let [results, params] = [info.results, info.params]
        .map(|types| tables[types].iter().map(&mut name).collect::<Vec<_>>().join(", "));
    format!("it takes ({params}) and gives ({results}){}", overloads.concat())
}

/// The target's intrinsic that `name` is likely a misspelling of.
fn nearest_name<'a>(tables: &'a Tables, name: &str) -> Option<&'a str> {
    const MOST_EDITS: usize = 2;
    let names = tables.nodes.iter().map(|node| &tables[node.name]);
    let names = names.filter(|known| {
        known.starts_with(PREFIX) && known.len().abs_diff(name.len()) <= MOST_EDITS
    });
    let (edits, nearest) = names.map(|known| (strsim::osa_distance(known, name), known)).min()?;
    (edits <= MOST_EDITS).then_some(nearest)
}
