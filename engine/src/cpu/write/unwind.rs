//! The directives from which an assembler makes a function's unwind table.

use crate::cpu::FrameRecord;
use crate::machine::{FrameStage, MachineFunction, Printer};
use crate::tables::PhysReg;
use crate::tables::cpu::CpuInfo;

pub(super) struct Unwinder<'a> {
    cpu: &'static CpuInfo,
    frame: &'a FrameRecord,
    /// What the directives so far describe.
    stage: FrameStage,
    /// Whether they have remembered the complete frame, to go back to it after an epilogue.
    has_remembered: bool,
}

impl<'a> Unwinder<'a> {
    pub fn new(cpu: &'static CpuInfo, code: &'a MachineFunction) -> Self {
        Self { cpu, frame: &code.frame, stage: FrameStage::Absent, has_remembered: false }
    }

    /// Says what has changed, if the next instruction starts at another stage.
    #[inline]
    pub fn enter(&mut self, stage: FrameStage, printer: &mut Printer<'_>) {
        if stage != self.stage && self.frame.total != self.frame.pushed {
            self.change(stage, printer);
            self.stage = stage;
        }
    }

    fn change(&mut self, stage: FrameStage, printer: &mut Printer<'_>) {
        if self.stage == FrameStage::Complete {
            printer.text("\t.cfi_remember_state\n");
            self.has_remembered = true;
        } else if std::mem::take(&mut self.has_remembered) {
            // An epilogue goes from the complete frame downwards. Any step up is into other code.
            if stage > self.stage {
                printer.text("\t.cfi_restore_state\n");
                self.stage = FrameStage::Complete;
                return self.enter(stage, printer);
            }
            self.has_remembered = true;
        }
        match (self.anchor(self.stage), self.anchor(stage)) {
            (old, new) if old == new => {}
            ((old, _), (new, offset)) if old == new => {
                directive("\t.cfi_def_cfa_offset ", None, Some(offset), printer)
            }
            (_, (new, offset)) => directive("\t.cfi_def_cfa ", Some(new), Some(offset), printer),
        }
        for &(register, offset) in &self.frame.saves {
            match (self.stage >= FrameStage::Saved, stage >= FrameStage::Saved) {
                (false, true) => directive("\t.cfi_offset ", Some(register), Some(offset), printer),
                (true, false) => directive("\t.cfi_restore ", Some(register), None, printer),
                _ => {}
            }
        }
    }

    /// A register, and how far below the arguments it points.
    fn anchor(&self, stage: FrameStage) -> (PhysReg, i64) {
        match (stage, self.frame.frame_pointer) {
            (FrameStage::Absent, _) => (self.cpu.stack_pointer, self.frame.pushed),
            (FrameStage::Reserved | FrameStage::Saved, _) => {
                (self.cpu.stack_pointer, self.frame.reserved)
            }
            (FrameStage::Complete, None) => (self.cpu.stack_pointer, self.frame.total),
            (FrameStage::Complete, Some(depth)) => (self.cpu.frame_pointer, depth),
        }
    }
}

/// A tenth of all lines are these, which is too many for `write!`.
#[inline]
fn directive(
    opening: &str,
    register: Option<PhysReg>,
    offset: Option<i64>,
    printer: &mut Printer<'_>,
) {
    printer.text(opening);
    if let Some(register) = register {
        printer.text(printer.code.tables.register(register).asm_name);
        printer.text(if offset.is_some() { ", " } else { "" });
    }
    if let Some(offset) = offset {
        printer.int(offset);
    }
    printer.text("\n");
}
