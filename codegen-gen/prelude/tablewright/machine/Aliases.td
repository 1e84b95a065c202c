// Instructions that stand for others.
//
// An instruction is written here with all of its operands in a row, or without the tied inputs. An
// operand is a register, a number or a name. A name with a class, as in `simm6:$imm`, takes only what
// that class does, and one that is written twice takes the same twice. In a result, an operand may
// also be `(computed operand)` or `(modifier operand)`.

// Another way to write an instruction. The disassembler prints the alias of the highest priority that
// fits, and none whose priority is 0.
class InstAlias<string text, dag result, int priority = 1> {
  string AsmString = text;
  dag ResultInst = result;
  int EmitPriority = priority;
  list<Predicate> Predicates = [];
}

class AsmRule<dag from, list<dag> to> {
  dag Input = from;
  list<dag> Outputs = to;
  list<Predicate> Predicates = [];
}

// A shorter instruction that does the same. The assembler uses it wherever its operands fit.
class CompressPat<dag from, dag to> : AsmRule<from, [to]>;

// What an instruction without an encoding stands for. The first expansion that fits is used. It may
// name further such instructions.
class AsmExpansion<dag from, list<dag> to> : AsmRule<from, to> {
  // Its instructions are neither compressed nor relaxed. Under `.option exact`, it is tried first.
  bit IsExact = false;
}

// For an Instruction: its one expansion, in which its operands go by their names.
class PseudoInstExpansion<dag result> { dag ResultInst = result; }

// What a branch becomes when its target is out of reach. They are tried in order.
class AsmRelaxation<dag from, list<dag> to> : AsmRule<from, to>;

// In the result of an expansion or a relaxation, its own address and the one after it.
def sequence_start;
def sequence_end;
