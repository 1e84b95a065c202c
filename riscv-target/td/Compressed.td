// The C extension: 16-bit forms of the commonest instructions, and where each can be used.

def simm6 : SImm<XLenVT, 6>;
def nonzero_simm6 : NonZero<simm6>;
def nonzero_shift : NonZero<shift_amount>;
def stack_address : NonZero<UImm<XLenVT, 8, 4>>, Scattered<"5:4|9:6|2|3">;
def stack_step : NonZero<SImm<XLenVT, 6, 16>>, Scattered<"9|4|6|8:7|5">;
def short_branch_target : Label<8, "8|4:3|7:6|2:1|5", R_RISCV_RVC_BRANCH>;
def short_jump_target : Label<11, "11|4|9:8|10|6|7|3:1|5", R_RISCV_RVC_JUMP>;

class Half<bits<2> quadrant, bits<3> funct3, dag results, dag inputs, string operands>
    : Written<NAME, results, inputs, operands>, Requires<[HasC]> {
  bits<16> Inst;
  let Inst{15...13} = funct3;
  let Inst{1...0} = quadrant;
}

// The instruction overwrites its first operand.
class Overwriting { string Constraints = "$old = $rd"; }

class CIType<bits<2> quadrant, bits<3> funct3, dag results, dag inputs, string operands>
    : Half<quadrant, funct3, results, inputs, operands> {
  bits<5> rd;
  bits<6> imm;
  let Inst{12...2} = {imm{5}, rd, imm{4...0}};
}

class CRType<bit funct1, dag results, dag inputs, string operands>
    : Half<0b10, 0b100, results, inputs, operands> {
  bits<5> rd;
  bits<5> rs2;
  let Inst{12...2} = {funct1, rd, rs2};
}

// Constants, and arithmetic with them.

class ShortConstant<bits<3> funct3, RegisterClass registers, Operand immediate>
    : CIType<0b01, funct3, (outs registers:$rd), (ins immediate:$imm), "$rd, $imm">;

class ShortImmediate<bits<2> quadrant, bits<3> funct3, RegisterClass registers, Operand immediate>
    : CIType<quadrant, funct3, (outs registers:$rd), (ins registers:$old, immediate:$imm), "$rd, $imm">,
      Overwriting;

class ShortLogic<bits<2> funct2, Operand immediate> : ShortImmediate<0b01, 0b100, GPRC, immediate> {
  let Inst{11...10} = funct2;
}

def C_LI : ShortConstant<0b010, GPR, simm6>;
// The twenty bits of a `lui` are written without a sign, so its negative constants are large.
def C_LUI : ShortConstant<0b011, GPRNoSp, ImmRange<XLenVT, 1, 31>>;
def C_LUI_NEGATIVE : ShortConstant<0b011, GPRNoSp, ImmRange<XLenVT, 0xfffe0, 0xfffff>> {
  let AsmString = C_LUI.AsmString;
}

def C_ADDI : ShortImmediate<0b01, 0b000, GPRNoZero, simm6>;
def C_ADDI16SP : ShortImmediate<0b01, 0b011, StackPointer, stack_step>;
def C_SLLI : ShortImmediate<0b10, 0b000, GPR, shift_amount>;
def C_SRLI : ShortLogic<0b00, shift_amount>;
def C_SRAI : ShortLogic<0b01, shift_amount>;
def C_ANDI : ShortLogic<0b10, simm6>;

def C_ADDI4SPN : Half<0b00, 0b000, (outs GPRC:$rd), (ins StackPointer:$sp, stack_address:$imm),
                      "$rd, $sp, $imm"> {
  bits<3> rd;
  bits<8> imm;
  let Inst{12...2} = {imm, rd};
}

let rd = 0 in {
  def C_NOP : CIType<0b01, 0b000, (outs), (ins), ""> { let imm = 0; }
  def C_NOP_HINT : CIType<0b01, 0b000, (outs), (ins nonzero_simm6:$imm), ""> {
    let AsmString = "c.nop\t$imm";
  }
  def C_UNIMP : CIType<0b00, 0b000, (outs), (ins), ""> { let imm = 0; }
  def C_EBREAK : CRType<1, (outs), (ins), ""> { let rs2 = 0; }
}

def : CompressPat<(ADDI $rd, $sp, $imm), (C_ADDI4SPN $rd, $sp, $imm)>;
def : CompressPat<(ADDI X0, X0, 0), (C_NOP)>;
def : CompressPat<(ADDI $rd, $rd, nonzero_simm6:$imm), (C_ADDI $rd, $imm)>;
def : CompressPat<(ADDI GPRNoZero:$rd, X0, $imm), (C_LI $rd, $imm)>;
def : CompressPat<(ADDI $rd, $rd, $imm), (C_ADDI16SP $rd, $imm)>;
def : CompressPat<(LUI GPRNoZero:$rd, $imm), (C_LUI $rd, $imm)>;
def : CompressPat<(LUI GPRNoZero:$rd, $imm), (C_LUI_NEGATIVE $rd, $imm)>;
def : CompressPat<(SLLI GPRNoZero:$rd, $rd, nonzero_shift:$imm), (C_SLLI $rd, $imm)>;
def : CompressPat<(SRLI $rd, $rd, nonzero_shift:$imm), (C_SRLI $rd, $imm)>;
def : CompressPat<(SRAI $rd, $rd, nonzero_shift:$imm), (C_SRAI $rd, $imm)>;
def : CompressPat<(ANDI $rd, $rd, $imm), (C_ANDI $rd, $imm)>;
def : CompressPat<(UNIMP), (C_UNIMP)>;
def : CompressPat<(EBREAK), (C_EBREAK)>;

#ifndef RV32
def C_ADDIW : ShortImmediate<0b01, 0b001, GPRNoZero, simm6>;
def : CompressPat<(ADDIW $rd, $rd, $imm), (C_ADDIW $rd, $imm)>;
def : CompressPat<(ADDIW GPRNoZero:$rd, X0, $imm), (C_LI $rd, $imm)>;
#endif

// Arithmetic on two registers.

def C_MV : CRType<0, (outs GPR:$rd), (ins GPRNoZero:$rs2), "$rd, $rs2">;
def C_ADD : CRType<1, (outs GPR:$rd), (ins GPR:$old, GPRNoZero:$rs2), "$rd, $rs2">, Overwriting;

def : CompressPat<(ADDI GPRNoZero:$rd, $rs, 0), (C_MV $rd, $rs)>;
def : CompressPat<(ADD GPRNoZero:$rd, X0, $rs), (C_MV $rd, $rs)>;
def : CompressPat<(ADD GPRNoZero:$rd, $rs, X0), (C_MV $rd, $rs)>;
def : CompressPat<(ADD GPRNoZero:$rd, $rd, $rs), (C_ADD $rd, $rs)>;
def : CompressPat<(ADD GPRNoZero:$rd, $rs, $rd), (C_ADD $rd, $rs)>;

multiclass ShortArithmetic<bit is_word, bits<2> funct2, Instruction long, bit commutes = true> {
  def "" : Half<0b01, 0b100, (outs GPRC:$rd), (ins GPRC:$old, GPRC:$rs2), "$rd, $rs2">, Overwriting {
    bits<3> rd;
    bits<3> rs2;
    let Inst{12...2} = {is_word, 0b11, rd, funct2, rs2};
  }
  defvar short = !cast<Instruction>(NAME);
  def : CompressPat<(long $rd, $rd, $rs), (short $rd, $rs)>;
  if commutes then
    def : CompressPat<(long $rd, $rs, $rd), (short $rd, $rs)>;
}

defm C_SUB : ShortArithmetic<0, 0b00, SUB, false>;
defm C_XOR : ShortArithmetic<0, 0b01, XOR>;
defm C_OR  : ShortArithmetic<0, 0b10, OR>;
defm C_AND : ShortArithmetic<0, 0b11, AND>;
#ifndef RV32
defm C_SUBW : ShortArithmetic<1, 0b00, SUBW, false>;
defm C_ADDW : ShortArithmetic<1, 0b01, ADDW>;
#endif

// Jumps and branches.

class ShortJump<bits<3> funct3> : Half<0b01, funct3, (outs), (ins short_jump_target:$imm), "$imm"> {
  bits<11> imm;
  let Inst{12...2} = imm;
}

multiclass ShortBranch<bits<3> funct3, Instruction long> {
  def "" : Half<0b01, funct3, (outs), (ins GPRC:$rs1, short_branch_target:$imm), "$rs1, $imm"> {
    bits<3> rs1;
    bits<8> imm;
    let Inst{12...2} = {imm{7...5}, rs1, imm{4...0}};
  }
  defvar short = !cast<Instruction>(NAME);
  def : CompressPat<(long $rs, X0, $target), (short $rs, $target)>;
  def : CompressPat<(long X0, $rs, $target), (short $rs, $target)>;
}

def C_J : ShortJump<0b101>;
let rs2 = 0 in {
  def C_JR : CRType<0, (outs), (ins GPRNoZero:$rd), "$rd">;
  def C_JALR : CRType<1, (outs), (ins GPRNoZero:$rd), "$rd">;
}
defm C_BEQZ : ShortBranch<0b110, BEQ>;
defm C_BNEZ : ShortBranch<0b111, BNE>;

def : CompressPat<(JAL X0, $target), (C_J $target)>;
def : CompressPat<(NEAR_CALL X0, $target), (C_J $target)>;
def : CompressPat<(JALR X0, $rs, 0), (C_JR $rs)>;
def : CompressPat<(JALR X1, $rs, 0), (C_JALR $rs)>;
#ifdef RV32
def C_JAL : ShortJump<0b001>;
def : CompressPat<(JAL X1, $target), (C_JAL $target)>;
def : CompressPat<(NEAR_CALL X1, $target), (C_JAL $target)>;
#endif

// Loads and stores, through one of eight registers or through the stack pointer.

class ScatteredOffset<int width, int bytes, string order> : UImm<XLenVT, width, bytes>, Scattered<order>;

class Offsets<int bytes, string near, string load, string store> {
  Operand Near = ScatteredOffset<5, bytes, near>;
  Operand StackLoad = ScatteredOffset<6, bytes, load>;
  Operand StackStore = ScatteredOffset<6, bytes, store>;
}

def Words : Offsets<4, "5:3|2|6", "5|4:2|7:6", "5:2|7:6">;
def Doublewords : Offsets<8, "5:3|7:6", "5|4:3|8:6", "5:3|8:6">;

class NearAccess<bits<3> funct3, dag results, dag inputs, Offsets offsets>
    : Half<0b00, funct3, results, !con(inputs, (ins GPRC:$rs1, offsets.Near:$imm)),
           "$value, ${imm}($rs1)"> {
  bits<3> value;
  bits<3> rs1;
  bits<5> imm;
  let Inst{12...2} = {imm{4...2}, rs1, imm{1...0}, value};
}

multiclass ShortAccesses<bits<2> funct2, Offsets offsets, RegisterClass few, RegisterClass all,
                         Instruction load, Instruction store> {
  // No load is into `zero`.
  defvar loaded = !if(!eq(all, GPR), GPRNoZero, all);
  let Predicates = [HasC] # load.Predicates in {
    def NAME # load : NearAccess<{0, funct2}, (outs few:$value), (ins), offsets>;
    def NAME # store : NearAccess<{1, funct2}, (outs), (ins few:$value), offsets>;
    def NAME # load # SP : CIType<0b10, {0, funct2}, (outs loaded:$rd),
        (ins StackPointer:$sp, offsets.StackLoad:$imm), "$rd, ${imm}($sp)">;
    def NAME # store # SP : Half<0b10, {1, funct2}, (outs),
                                 (ins all:$rs2, StackPointer:$sp, offsets.StackStore:$imm),
                                 "$rs2, ${imm}($sp)"> {
      bits<5> rs2;
      bits<6> imm;
      let Inst{12...2} = {imm, rs2};
    }
  }
  foreach long = [load, store] in
  foreach suffix = ["", "SP"] in {
    defvar short = !cast<Instruction>(NAME # long # suffix);
    def : CompressPat<(long $value, $base, $offset), (short $value, $base, $offset)>;
    def : Synonym<Mnemonic<NAME # long # suffix>.Text # "\t$value, ($base)", (short $value, $base, 0)>;
  }
}

defm C_ : ShortAccesses<0b01, Doublewords, FPR64C, FPR64, FLD, FSD>;
defm C_ : ShortAccesses<0b10, Words, GPRC, GPR, LW, SW>;
#ifndef RV32
defm C_ : ShortAccesses<0b11, Doublewords, GPRC, GPR, LD, SD>;
#else
defm C_ : ShortAccesses<0b11, Words, FPR32C, FPR32, FLW, FSW>;
#endif
