// The formats of the 32-bit instructions.

// The major opcodes.
defvar LOAD = 0b0000011;
defvar LOAD_FP = 0b0000111;
defvar MISC_MEM = 0b0001111;
defvar OP_IMM = 0b0010011;
defvar OP_IMM_32 = 0b0011011;
defvar STORE = 0b0100011;
defvar STORE_FP = 0b0100111;
defvar AMO = 0b0101111;
defvar OP = 0b0110011;
defvar OP_32 = 0b0111011;
defvar OP_FP = 0b1010011;
defvar BRANCH = 0b1100011;
defvar SYSTEM = 0b1110011;

// The mnemonic of the record FMV_X_W is `fmv.x.w`.
class Mnemonic<string name> { string Text = !tolower(!subst("_", ".", name)); }

class Written<string name, dag results, dag inputs, string operands> : Instruction {
  let OutOperandList = results;
  let InOperandList = inputs;
  let AsmString = Mnemonic<name>.Text # !if(!empty(operands), "", "\t" # operands);
}

class Word<dag results, dag inputs, string operands> : Written<NAME, results, inputs, operands> {
  bits<32> Inst;
}

// The assembler expands it.
class Pseudo<string name, dag results, dag inputs, string operands>
    : Written<name, results, inputs, operands> {
  let isPseudo = true;
}

// Only the compiler knows it, and writes its expansion.
class Macro<dag results, dag inputs> : Pseudo<"", results, inputs, ""> { let isCodeGenOnly = true; }

// A pattern that applies wherever the outermost instruction of its result exists.
class Select<dag match, dag result> : Pat<match, result> {
  let Predicates = !cast<Instruction>(!getdagop(result)).Predicates;
}

class RType<bits<7> funct7, bits<3> funct3, bits<7> opcode, dag results, dag inputs,
            string operands> : Word<results, inputs, operands> {
  bits<5> rd;
  bits<5> rs1;
  bits<5> rs2;
  let Inst = {funct7, rs2, rs1, funct3, rd, opcode};
}

class IType<bits<3> funct3, bits<7> opcode, dag results, dag inputs, string operands>
    : Word<results, inputs, operands> {
  bits<5> rd;
  bits<5> rs1;
  bits<12> imm;
  let Inst = {imm, rs1, funct3, rd, opcode};
}

// Branches differ from stores only in the order of the immediate's bits.
class SType<bits<3> funct3, bits<7> opcode, dag inputs, string operands>
    : Word<(outs), inputs, operands> {
  bits<5> rs1;
  bits<5> rs2;
  bits<12> imm;
  let Inst = {imm{11...5}, rs2, rs1, funct3, imm{4...0}, opcode};
}

// So do jumps from these.
class UType<bits<7> opcode, Operand immediate>
    : Word<(outs GPR:$rd), (ins immediate:$imm), "$rd, $imm"> {
  bits<5> rd;
  bits<20> imm;
  let Inst = {imm, rd, opcode};
}

// The assembler takes it, and the disassembler does not print it.
class Synonym<string text, dag result> : InstAlias<text, result, 0>;
