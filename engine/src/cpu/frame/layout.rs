//! Where things are in a frame. From the top down:
//!
//! ```text
//! arguments on the stack            <- offsets count from here, as in unwind tables
//! the registers of variable arguments
//! the return address                <- the frame pointer points above this
//! the caller's frame pointer
//! the other saved registers
//! stack objects, smallest last, since an instruction reaches only so far
//! the arguments of calls            <- the stack pointer
//! ```

use tablewright_ir::{EntityRef, Result, Slot, SlotId};

use crate::buffers::refill;
use crate::cpu::Context;
use crate::cpu::registers::RegisterFile;
use crate::machine::{MachineFunction, Marks, Operand, Place};
use crate::tables::PhysReg;

/// A frame that grows by more than this could step over the page that guards a stack.
const GUARD_BYTES: i64 = 4096;

/// The sizes of a frame, each as how far below the arguments the stack pointer then is.
#[derive(Clone, Debug, Default)]
pub(crate) struct FrameRecord {
    /// On entry.
    pub pushed: i64,
    /// While registers are saved and restored.
    pub reserved: i64,
    pub total: i64,
    /// The same for the frame pointer, if there is one.
    pub frame_pointer: Option<i64>,
    /// Each saved register, and its offset.
    pub saves: Vec<(PhysReg, i64)>,
}

#[derive(Default)]
pub(crate) struct Layout {
    pub(super) record: FrameRecord,
    /// The register through which stack objects are reached.
    base: Option<PhysReg>,
    /// By stack object: its offset from that.
    offsets: Vec<i64>,
    order: Vec<SlotId>,
    /// By leaf.
    is_written: Vec<bool>,
    /// By stack object.
    is_named: Vec<bool>,
}

impl Layout {
    /// A stack object's address, as a register and an offset.
    pub(super) fn place(&self, slot: SlotId) -> (PhysReg, i64) {
        (self.base.expect("the layout is computed"), self.offsets[slot.index()])
    }

    pub(in crate::cpu) fn compute(
        &mut self,
        code: &MachineFunction,
        file: &RegisterFile,
        context: &Context<'_>,
    ) -> Result<()> {
        let Context { cpu, frame, .. } = *context;
        let makes_calls = self.survey(code, file);
        if context.attributes(code).naked {
            if makes_calls || self.is_named.contains(&true) || frame.is_exposed {
                return Err(context.error(code, "is `naked`, but needs a frame"));
            }
            self.is_written.fill(false);
        }
        let top = self.place_saves(code, file, context, makes_calls);
        let most = 1 << (cpu.pointer.bits().min(62) - 1);
        let too_large =
            || context.error(code, format_args!("needs a frame of more than {most} bytes"));
        let objects = self
            .place_objects(code, context)
            .filter(|&bytes| bytes <= most)
            .ok_or_else(too_large)?;
        let record = &mut self.record;
        let is_empty = top == record.pushed && objects == 0 && !makes_calls;
        let aligned = |bytes: i64| (bytes as u64).next_multiple_of(cpu.stack_alignment) as i64;
        record.total = if is_empty { top } else { aligned(top + objects as i64) };
        let is_in_reach = |&(register, offset): &(PhysReg, i64)| {
            let pieces =
                file.spill_pieces(code.tables, register, file[register].bits).into_iter().flatten();
            let mut steps = pieces.flat_map(|(_, recipe, _)| recipe.store);
            steps.all(|step| {
                cpu.extents[usize::from(step.opcode.0)]
                    .offsets
                    .is_none_or(|it| it.contains(record.total + offset))
            })
        };
        record.reserved =
            if record.saves.first().is_none_or(is_in_reach) { record.total } else { aligned(top) };
        if context.attributes(code).probes_stack && (frame.is_dynamic || record.total > GUARD_BYTES)
        {
            return Err(context.error(code, "has the attribute `probe-stack` and a frame that needs probes, which is not supported"));
        }
        if let Some(incoming) = frame.incoming {
            self.offsets[incoming.index()] = record.total;
        }
        self.base = Some(cpu.stack_pointer);
        if let Some(depth) = record.frame_pointer.filter(|_| frame.is_dynamic) {
            self.base = Some(cpu.frame_pointer);
            self.offsets.iter_mut().for_each(|offset| *offset += depth - record.total);
        }
        Ok(())
    }

    /// Notes the registers that are written and the objects that are named. Tells whether there are calls.
    fn survey(&mut self, code: &MachineFunction, file: &RegisterFile) -> bool {
        refill(&mut self.is_written, file.leaf_count, false);
        refill(&mut self.is_named, code.slots.len(), false);
        let mut write = |register: PhysReg| {
            file[register].leaves.iter().for_each(|leaf| self.is_written[leaf.index()] = true)
        };
        let mut makes_calls = false;
        for &inst in &code.insts {
            makes_calls |= inst.marks.contains(Marks::CALLS);
            if code.writes_implicitly {
                code.info(inst).implicit_defs().iter().copied().for_each(&mut write);
            }
            let def_count = code.def_count(inst);
            for (position, operand) in code.operands(inst).iter().enumerate() {
                match *operand {
                    Operand::Physical(register) if position < def_count => write(register),
                    Operand::Clobbered(register) => write(register),
                    Operand::Spilled(slot)
                    | Operand::Slot(slot)
                    | Operand::Address { place: Place::Slot(slot), .. } => {
                        self.is_named[slot.index()] = true
                    }
                    _ => {}
                }
            }
        }
        makes_calls
    }

    /// Gives how far below the arguments they end.
    fn place_saves(
        &mut self,
        code: &MachineFunction,
        file: &RegisterFile,
        context: &Context<'_>,
        makes_calls: bool,
    ) -> i64 {
        let Context { cpu, frame, .. } = *context;
        let has_frame_pointer = context.has_frame_pointer(code);
        let is_written = |&register: &PhysReg| {
            file[register].leaves.iter().any(|leaf| self.is_written[leaf.index()])
        };
        let return_address =
            cpu.return_address.filter(|it| makes_calls || has_frame_pointer || is_written(it));
        let linkage =
            return_address.into_iter().chain(has_frame_pointer.then_some(cpu.frame_pointer));
        let is_other = |register: &PhysReg| {
            *register != cpu.stack_pointer && !linkage.clone().any(|it| it == *register)
        };
        let others = file.callee_saved.iter().copied().filter(is_written).filter(is_other);
        let record = &mut self.record;
        record.pushed = cpu.return_address.map_or(cpu.pointer_bytes() as i64, |_| 0);
        record.frame_pointer = has_frame_pointer.then_some(frame.variable_bytes as i64);
        record.saves.clear();
        let mut depth = record.pushed as u64 + frame.variable_bytes;
        for register in linkage.clone().chain(others) {
            let bytes = file.spill_bytes(code.tables, register, file[register].bits);
            depth = (depth + bytes)
                .next_multiple_of(bytes.next_power_of_two().min(cpu.stack_alignment));
            record.saves.push((register, -(depth as i64)));
        }
        depth as i64
    }

    /// Gives each its offset from the stack pointer, and all their size.
    fn place_objects(&mut self, code: &MachineFunction, context: &Context<'_>) -> Option<u64> {
        let Context { cpu, frame, .. } = *context;
        refill(&mut self.offsets, code.slots.len(), 0);
        self.order.clear();
        let is_placed =
            |&slot: &SlotId| self.is_named[slot.index()] && Some(slot) != frame.incoming;
        self.order.extend(code.slots.keys().filter(is_placed));
        self.order.sort_by_key(|&slot| (Some(slot) != frame.outgoing, code.slots[slot].size));
        let mut end = 0_u64;
        for &slot in &self.order {
            let Slot { size, align } = code.slots[slot];
            let start = end.checked_next_multiple_of(align.bytes().min(cpu.stack_alignment))?;
            // The code aligns the address of an object that asks for more than the stack has.
            end = start
                .checked_add(size)?
                .checked_add(align.bytes().saturating_sub(cpu.stack_alignment))?;
            self.offsets[slot.index()] = start as i64;
        }
        Some(end)
    }
}
