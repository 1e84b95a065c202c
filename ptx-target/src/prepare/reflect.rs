//! The questions that libdevice asks about the compilation.
//!
//! The code behind a false answer may use what the processor lacks, so it is taken out.

use smallvec::SmallVec;
use tablewright_engine::ir::{Attr, Error, Function, Initializer, Module, Op, Result};
use tablewright_engine::ir::{SymbolId, Type, Value};

use super::change_bodies;
use crate::denormals::Flushing;
use crate::generated::node;
use crate::{Ptx, processor};

const ASKERS: [&str; 3] = ["__nvvm_reflect", "__nvvm_reflect_ocl", "llvm.nvvm.reflect"];

/// The module's functions that ask, if some question can be answered only after inlining.
#[derive(Clone, Debug, Default)]
pub(crate) struct Reflection(SmallVec<[SymbolId; ASKERS.len()]>);

impl Reflection {
    /// Each question in a function, with the address of the setting's name.
    fn questions(&self, body: &Function) -> Vec<(Value, Value)> {
        let question = |inst: Value| match (body[inst].attr, body.args(inst)) {
            (Attr::Node(node::int_nvvm_reflect, _), &[name]) => Some((inst, name)),
            (_, &[_, name]) if self.0.contains(&body.callee(inst)?) => Some((inst, name)),
            _ => None,
        };
        let calls =
            body.values_where(|it| matches!(it.op, Op::Call | Op::Node) && it.ty == Type::I32);
        calls.filter(|&call| body.block_of(call).is_some()).filter_map(question).collect()
    }
}

impl Ptx {
    /// Answers what is the same for every caller, so that the inliner sees only the code that is left.
    pub(super) fn reflect_early(&mut self, module: &mut Module) {
        let askers = module.symbols.iter().filter(|(_, symbol)| ASKERS.contains(&&*symbol.name));
        self.reflection = Reflection(askers.map(|(id, _)| id).collect());
        if self.reflection.0.is_empty() {
            return;
        }
        let mut callables = module.symbols.keys().filter_map(|symbol| module.callable(symbol));
        let may_flush = callables.any(|it| it.attributes.denormals.float.allows_flushing());
        let flushes = (!may_flush).then_some(false);
        let mut are_all_answered = true;
        change_bodies(module, |module, body| {
            are_all_answered &= self.answer_all(module, body, flushes).is_ok();
        });
        if are_all_answered {
            self.reflection.0.clear();
        }
    }

    pub(crate) fn reflect_late(&self, module: &Module, body: &mut Function) -> Result<()> {
        if self.reflection.0.is_empty() {
            return Ok(());
        }
        let flushes = Some(self.flushing != Flushing::Forbidden);
        self.answer_all(module, body, flushes).map_err(|question| {
            let message = "the argument of `__nvvm_reflect` must be a constant string";
            Error::new(body.line(question), message)
        })
    }

    /// It fails with a question that is left.
    fn answer_all(
        &self,
        module: &Module,
        body: &mut Function,
        flushes: Option<bool>,
    ) -> Result<(), Value> {
        let questions = self.reflection.questions(body);
        for &(question, name) in &questions {
            let setting = string_at(module, body, name);
            if let Some(answer) = setting.and_then(|it| self.answer(module, it, flushes)) {
                let answer = body.constant(Type::I32, answer.into());
                body.replace(question, answer);
            }
        }
        if !questions.is_empty() {
            body.prune();
        }
        let mut questions = questions.into_iter().map(|(question, _)| question);
        questions.find(|&it| matches!(body[it].op, Op::Call | Op::Node)).map_or(Ok(()), Err)
    }

    fn answer(&self, module: &Module, setting: &[u8], flushes: Option<bool>) -> Option<u32> {
        let flag = |name| module.flag(name).map(|value| value != 0);
        Some(match setting {
            b"__CUDA_ARCH" => processor::architecture(self.processor) * 10,
            b"__CUDA_FTZ" => flag("nvvm-reflect-ftz").or(flushes)?.into(),
            b"__CUDA_PREC_SQRT" => flag("nvvm-reflect-prec-sqrt").unwrap_or(true).into(),
            b"__CUDA_PREC_DIV" => flag("nvvm-reflect-prec-div").unwrap_or(true).into(),
            _ => 0,
        })
    }
}

/// How many casts are looked through, on the way to a string.
const MAX_CASTS: usize = 8;

fn string_at<'a>(module: &'a Module, body: &Function, address: Value) -> Option<&'a [u8]> {
    let is_cast = |callee| module.symbols[callee].name.starts_with("llvm.nvvm.ptr.");
    let uncast = |&address: &Value| match (body[address].op, body.args(address)) {
        (Op::AddrSpaceCast | Op::Node, &[inner]) => Some(inner),
        (Op::Gep, &[inner, offset]) if body.bits(offset) == Some(0) => Some(inner),
        (Op::Call, &[_, inner]) if is_cast(body.callee(address)?) => Some(inner),
        _ => None,
    };
    let innermost = std::iter::successors(Some(address), uncast).take(MAX_CASTS).last()?;
    let Attr::Symbol(symbol) = body[innermost].attr else { return None };
    match &module.variable(symbol)?.initializer {
        Initializer::Data { bytes, .. } => bytes.split(|&byte| byte == 0).next(),
        _ => None,
    }
}
