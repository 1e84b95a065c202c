//! Translates one machine instruction.
//!
//! Constants, copies, sign changes and the lanes of vectors get no operation: they become the
//! sources of the instructions that use them.

use std::collections::VecDeque;

use smallvec::{SmallVec, smallvec};
use tablewright_engine::ir::{EntityRef, Error, Line, Result};
use tablewright_engine::machine::{MachineFunction, MachineInst, Operand};
use tablewright_engine::tables::PhysReg;

use crate::allocate::REGISTERS;
use crate::code::{
    Channel, Code, Constant, Kind, Marker, Mask, Op, Pin, Place, Source, Space, Touch, Unit, Var,
};
use crate::fetch::{Buffer, Order};
use crate::generated::Inst;
use crate::isa::{FileRegister, Format, Traits};
use crate::lower::Frame;

pub type Lanes = SmallVec<[Source; 4]>;

/// What registers stand for.
#[derive(Default)]
pub struct Values {
    /// By virtual register, the position of its first lane.
    first_lane: Vec<u32>,
    lanes: Vec<Source>,
    inputs: Vec<(PhysReg, Var)>,
    kept: Vec<(PhysReg, Var)>,
    /// Private memory, by row and then channel.
    pub(super) frame: Vec<[Option<Var>; 4]>,
    /// What has lately been copied to a register in this block.
    copies: VecDeque<(Source, Var)>,
}

pub struct Translator<'a> {
    pub function: &'a MachineFunction,
    pub code: &'a mut Code,
    pub(super) values: &'a mut Values,
}

/// Enough for each lane of the widest vectors.
const REMEMBERED_COPIES: usize = 32;

const UNDEFINED: Source =
    Source { place: Place::Bits(0), absolute: false, negate: false, forwarded: None };

impl<'a> Translator<'a> {
    /// Pins the registers that are spoken for.
    pub fn start(
        function: &'a MachineFunction,
        frame: &Frame,
        code: &'a mut Code,
        values: &'a mut Values,
    ) -> Result<Self> {
        values.first_lane.resize(function.classes.len(), 0);
        values.lanes.clear();
        values.lanes.reserve(2 * function.classes.len());
        values.inputs.clear();
        values.kept.clear();
        for &register in function.live_outs.iter().chain(&function.reserved) {
            if find(&values.kept, register).is_none() {
                values.kept.push((register, pin(code, register, Pin::Kept)));
            }
        }
        for &register in &function.live_ins {
            let mut var =
                find(&values.kept, register).unwrap_or_else(|| pin(code, register, Pin::Input));
            if function.live_outs.contains(&register) {
                let original = var;
                var = code.var();
                code.push(Op::copy(var), &[original.into()]);
            }
            values.inputs.push((register, var));
        }
        code.frame_base =
            code.homes.values().filter_map(|home| home.register).max().map_or(0, |last| last + 1);
        let end = u64::from(code.frame_base) + frame.rows();
        if end > REGISTERS.into() {
            return Err(frame.too_large());
        }
        values.frame.clear();
        values.frame.extend((code.frame_base..end as u8).map(|register| {
            Channel::ALL.map(|channel| {
                frame.channels().has(channel).then(|| code.pinned(register, channel, Pin::Kept))
            })
        }));
        Ok(Self { function, code, values })
    }

    pub fn start_block(&mut self) {
        self.values.copies.clear();
    }

    /// Gives a register new variables.
    pub fn declare(&mut self, register: Operand) {
        let lanes: Lanes = (0..self.width(register)).map(|_| self.code.var().into()).collect();
        self.define(register, &lanes);
    }

    #[inline]
    fn define(&mut self, register: Operand, lanes: &[Source]) {
        if let Operand::Virtual(register) = register {
            self.values.first_lane[register.index()] = self.values.lanes.len() as u32;
            lanes.iter().for_each(|&lane| self.values.lanes.push(lane));
        }
    }

    pub(super) fn result(&mut self, register: Operand) -> Var {
        let var = self.code.var();
        self.define(register, &[var.into()]);
        var
    }

    fn width(&self, operand: Operand) -> usize {
        let class = operand.as_virtual().map(|register| self.function.classes[register]);
        class.map_or(1, |class| self.function.tables.class(class).types[0].lanes() as usize)
    }

    pub fn lanes(&self, operand: Operand) -> Lanes {
        match operand {
            Operand::Virtual(register) => {
                let first = self.values.first_lane[register.index()] as usize;
                self.values.lanes[first..first + self.width(operand)].into()
            }
            Operand::Undef => smallvec![UNDEFINED; 4],
            _ => smallvec![self.source(operand)],
        }
    }

    #[inline]
    pub(super) fn source(&self, operand: Operand) -> Source {
        let place = match operand {
            Operand::Virtual(register) => {
                return self.values.lanes[self.values.first_lane[register.index()] as usize];
            }
            Operand::Int(int) => Place::Bits(int as u32),
            Operand::Float(_, bits) => Place::Bits(bits as u32),
            Operand::Symbol(table) => Place::Table(table),
            Operand::Physical(register) => match FileRegister::of(register) {
                FileRegister::Constant(dword) => Place::Constant(Constant { buffer: 0, dword }),
                FileRegister::General(..) => {
                    Place::Var(find(&self.values.inputs, register).expect("it is live in"))
                }
            },
            _ => return UNDEFINED,
        };
        place.into()
    }

    pub fn instruction(&mut self, inst: MachineInst) -> Result<()> {
        let info = self.function.info(inst);
        let opcode = Inst::from(inst.opcode);
        let traits = Traits::of(opcode);
        let operands = self.function.operands(inst);
        let sources = &operands[info.defs.into()..][..traits.source_count()];
        let op = |kind| Op::new(opcode, kind);
        match traits.format() {
            Format::Alu => {
                let sources = self.alu_sources(sources, traits.has_modifiers());
                let result = self.result(operands[0]);
                self.code.push(op(Kind::Alu(traits.unit())).giving(result), &sources);
            }
            Format::Lds => {
                let sources = self.alu_sources(sources, false);
                self.code.push(
                    op(Kind::Slotted(Channel::X)).touching(Touch::Writes(Space::Local)),
                    &sources,
                );
            }
            Format::LdsReturning => {
                let sources = self.alu_sources(sources, false);
                // Even reads keep their order, in case they are atomic or volatile.
                self.code.push(op(Kind::Leader).touching(Touch::Writes(Space::Local)), &sources);
                let pop =
                    Op::new(Inst::MOV, Kind::Alu(Unit::Vector)).giving(self.result(operands[0]));
                self.code.push(pop, &[Place::Queue.into()]);
            }
            Format::Fetch => self.fetch(op(Kind::Fetch { data: Mask(0) }), inst)?,
            Format::Write => {
                let lanes: SmallVec<[_; 5]> =
                    sources.iter().flat_map(|&source| self.lanes(source)).collect();
                let mut write = op(Kind::Write { data: traits.data_channels() });
                if opcode == Inst::EXPORT {
                    write.immediates = export_place(operands[1], operands[2], inst.line)?;
                }
                self.code.push(write.touching(Touch::Writes(Space::Global)), &lanes);
            }
            Format::Special => return self.special(opcode, inst),
        }
        Ok(())
    }

    pub fn branch(&mut self, branch: MachineInst, test: Inst) {
        let sources = self.alu_sources(&self.function.operands(branch)[..2], false);
        self.code.push(Op::new(test, Kind::Branch), &sources);
    }

    /// Copies to a register whatever one instruction could not read in place.
    #[inline]
    pub(super) fn alu_sources(
        &mut self,
        operands: &[Operand],
        has_modifiers: bool,
    ) -> SmallVec<[Source; 3]> {
        let mut sources = [UNDEFINED; 3];
        for (position, &operand) in operands.iter().enumerate() {
            let source = self.source(operand);
            let takes_modifiers = has_modifiers && !(source.absolute && operands.len() == 3);
            let fits = (takes_modifiers || !source.is_modified())
                && !are_three_halves([sources[0], sources[1], source]);
            sources[position] = if fits { source } else { self.in_register(source) };
        }
        SmallVec::from_buf_and_len(sources, operands.len())
    }

    pub(super) fn in_register(&mut self, source: Source) -> Source {
        let copies = &mut self.values.copies;
        if let Some(&(_, copy)) = copies.iter().find(|(copied, _)| *copied == source) {
            return copy.into();
        }
        let copy = self.code.var();
        self.code.push(Op::copy(copy), &[source]);
        copies.truncate(REMEMBERED_COPIES - 1);
        copies.push_front((source, copy));
        copy.into()
    }

    fn fetch(&mut self, mut op: Op, inst: MachineInst) -> Result<()> {
        let operands = self.function.operands(inst);
        let (result, base, buffer) = (operands[0], operands[1], operands[3]);
        if buffer == Buffer::Unknown.into() {
            let error = Error::new(
                inst.line,
                "this `constant` pointer may point into either a table or an argument",
            );
            return Err(error.with_note(
                "R600 reads the two through different buffers, so it must be known which",
            ));
        }
        if buffer == Buffer::Global.into() && operands[4] != Order::Free.into() {
            let is_strict = operands[4] == Order::Strict.into();
            op.touch =
                if is_strict { Touch::Writes(Space::Global) } else { Touch::Reads(Space::Global) };
        }
        op.immediates = [operands[2], buffer].map(|operand| number(operand) as u16);
        let (base, results) = (self.source(base), self.code.fetched(self.width(result) as u8));
        self.define(result, &results.iter().map(Source::from).collect::<Lanes>());
        self.code.push(op.giving(results), &[base]);
        Ok(())
    }

    fn special(&mut self, opcode: Inst, inst: MachineInst) -> Result<()> {
        match (opcode, self.function.operands(inst)) {
            (Inst::PHI, _) => {}
            (Inst::COPY, &[Operand::Physical(register), value]) => {
                let output = find(&self.values.kept, register).expect("it is live out");
                self.code.push(Op::copy(output), &[self.source(value)]);
            }
            (Inst::COPY | Inst::MOV_IMM | Inst::MOV_FPIMM | Inst::MOV_TABLE, &[result, value]) => {
                self.define(result, &self.lanes(value));
            }
            (Inst::CONST_COPY, &[result, buffer, dword]) => {
                let constant =
                    Constant { buffer: number(buffer) as u8, dword: number(dword) as u16 };
                self.define(result, &[Place::Constant(constant).into()]);
            }
            (Inst::FNEG, &[result, value]) => self.define(result, &[self.source(value).negated()]),
            (Inst::FABS, &[result, value]) => {
                self.define(result, &[self.source(value).made_absolute()])
            }
            (Inst::IMPLICIT_DEF, &[result]) => self.define(result, &[UNDEFINED; 4]),
            (Inst::EXTRACT_SUBREG, &[result, whole, part]) => {
                self.define(result, &[self.lanes(whole)[number(part)]])
            }
            (Inst::INSERT_SUBREG, &[result, whole, ref parts @ ..]) => {
                self.insert(result, whole, parts)
            }
            (Inst::REG_SEQUENCE, &[result, ref parts @ ..]) => {
                self.insert(result, Operand::Undef, parts)
            }
            (Inst::PRIVATE_LOAD, &[result, row, channel]) => {
                self.private_load(result, row, channel)
            }
            (Inst::PRIVATE_STORE, &[value, row, channel]) => {
                self.private_store(value, row, channel)
            }
            (Inst::GROUP_BARRIER, _) => {
                self.code.push(Op::new(opcode, Kind::Barrier).touching(Touch::Everything), &[])
            }
            (Inst::FENCE, _) => self.code.mark(Marker::Fence),
            (Inst::INLINEASM, _) => {
                return Err(Error::new(inst.line, "inline assembly is not supported on R600"));
            }
            _ => unreachable!("no pattern selects {}", self.function.info(inst).name()),
        }
        Ok(())
    }

    /// `parts` holds values, each followed by its sub-register index.
    fn insert(&mut self, result: Operand, whole: Operand, parts: &[Operand]) {
        let mut lanes = self.lanes(whole);
        parts.chunks_exact(2).for_each(|part| lanes[number(part[1])] = self.source(part[0]));
        self.define(result, &lanes);
    }
}

/// Whether they read more of the constant cache than one group can.
#[inline]
fn are_three_halves(sources: [Source; 3]) -> bool {
    let [Place::Constant(a), Place::Constant(b), Place::Constant(c)] = sources.map(|it| it.place)
    else {
        return false;
    };
    a.half() != b.half() && b.half() != c.half() && a.half() != c.half()
}

/// The array base and the kind of an export.
fn export_place(base: Operand, kind: Operand, line: Line) -> Result<[u16; 2]> {
    match [base, kind].map(|operand| operand.as_int()) {
        [Some(base @ 0..8192), Some(kind @ 0..3)] => Ok([base as u16, kind as u16]),
        _ => Err(Error::new(line, "an export has a base from 0 to 8191, and a kind from 0 to 2")),
    }
}

pub(super) fn number(operand: Operand) -> usize {
    match operand {
        Operand::SubReg(index) => index.0.into(),
        _ => operand.as_int().unwrap_or(0) as usize,
    }
}

fn find(pinned: &[(PhysReg, Var)], wanted: PhysReg) -> Option<Var> {
    pinned.iter().find(|&&(register, _)| register == wanted).map(|&(_, var)| var)
}

fn pin(code: &mut Code, register: PhysReg, pin: Pin) -> Var {
    match FileRegister::of(register) {
        FileRegister::General(index, channel) => code.pinned(index, channel, pin),
        FileRegister::Constant(_) => {
            unreachable!("only T registers are live in, live out or reserved")
        }
    }
}
