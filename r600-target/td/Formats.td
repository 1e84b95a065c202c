// What the instructions have in common. TSFlags tells the scheduler the rest; see src/isa.rs.

class Format<bits<3> number> { bits<3> Number = number; }
// The back end knows it by name.
def FormatSpecial : Format<0>;
def FormatAlu : Format<1>;
// These take slot X. The second leaves its result in a queue.
def FormatLds : Format<2>;
def FormatLdsReturning : Format<3>;
def FormatFetch : Format<4>;
// A store, an atomic or an export: a control-flow instruction.
def FormatWrite : Format<5>;

// The slots of a group that can issue an operation.
class Unit<bits<2> number> { bits<2> Number = number; }
def AnySlot : Unit<0>;
def VectorOnly : Unit<1>;
def TransOnly : Unit<2>;

class R600Inst<dag results, dag operands, string assembly, list<dag> pattern = []> : Instruction {
  let Namespace = "R600";
  let OutOperandList = results;
  let InOperandList = operands;
  let AsmString = assembly;
  let Pattern = pattern;

  Format Form = FormatSpecial;
  Unit Slots = AnySlot;
  // Its sources can be negated, and unless there are three, made absolute.
  bit HasModifiers = false;
  // How many of its operands are sources or, for a fetch or write, are in registers.
  bits<2> SourceCount = 0;
  // The channels of the register that a write sends, W first.
  bits<4> DataChannels = 0;
  // A fetch whose result must go to the register that holds its address.
  bit OverwritesAddress = false;
  bit RunsAluClause = false;

  let TSFlags{2...0} = Form.Number;
  let TSFlags{4...3} = Slots.Number;
  let TSFlags{5} = HasModifiers;
  let TSFlags{7...6} = SourceCount;
  let TSFlags{11...8} = DataChannels;
  let TSFlags{12} = OverwritesAddress;
  let TSFlags{13} = RunsAluClause;
}

// It never reaches the printer.
class Pseudo<dag results, dag operands, list<dag> pattern = []>
    : R600Inst<results, operands, "", pattern> {
  let isPseudo = true;
}

def Src : RegisterOrImmediate<R600_Reg32>, EncodedAs<Sources>;

// A fetch or a write names a whole register, whichever of its channels hold the value.
class RowOf<RegisterClass values> : RegisterOperand<values>, EncodedAs<Rows>;
def Row32 : RegisterOrImmediate<R600_Reg32>, EncodedAs<Rows>;

// A field that is filled in once the code is laid out.
class Field<list<string> words, int usual = 0> : OneOf<i32, words>, FilledLater<usual>;

// A word of the control-flow program. Each waits for those before it, which its highest bit asks for.
class ControlWord<dag results, dag operands, string assembly, list<dag> pattern = []>
    : R600Inst<results, operands, assembly, pattern> {
  bits<64> Inst = 0;
  let Inst{63} = 1;
}
