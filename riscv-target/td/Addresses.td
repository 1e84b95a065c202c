// The pseudo-instructions that take the address of a symbol, or go there.

class TakeAddress : Pseudo<NAME, (outs GPR:$rd), (ins address:$symbol), "$rd, $symbol">;

// The second instruction names the first, whose relocation has the symbol.
class InTwoParts<Instruction pseudo, Modifier high, Instruction low>
    : AsmExpansion<(pseudo $rd, $symbol),
                   [(AUIPC $rd, (high $symbol)), (low $rd, $rd, (pcrel_lo sequence_start))]>;

def LLA : TakeAddress;
def LGA : TakeAddress;
def LA : TakeAddress;
def LA_TLS_IE : TakeAddress;
def LA_TLS_GD : TakeAddress;

def : InTwoParts<LLA, pcrel_hi, ADDI>;
def : InTwoParts<LGA, got_pcrel_hi, LoadXLen>;
def : AsmExpansion<(LA $rd, $symbol), [(LGA $rd, $symbol)]>, Requires<[HasPic]>;
def : AsmExpansion<(LA $rd, $symbol), [(LLA $rd, $symbol)]>;
def : InTwoParts<LA_TLS_IE, tls_ie_pcrel_hi, LoadXLen>;
def : InTwoParts<LA_TLS_GD, tls_gd_pcrel_hi, ADDI>;

// An address that is a plain number, such as a device's, is a constant like any other.
foreach name = ["LA", "LLA"] in
  def name # _CONSTANT : Pseudo<name, (outs GPR:$rd), (ins constant:$imm), "$rd, $imm">,
                         PseudoInstExpansion<(LI $rd, $imm)>;

// An `add` whose last operand only tells the linker which variable it is for.
def tprel_mark : ImmRange<XLenVT, 0, 0>, Relocated<[R_RISCV_TPREL_ADD]>;
def ADD_TPREL : Arithmetic<0b0000000, 0b000> {
  let InOperandList = (ins GPR:$rs1, ThreadPointer:$rs2, tprel_mark:$symbol);
  let AsmString = "add\t$rd, $rs1, $rs2, $symbol";
  let isAsmParserOnly = true;
}

def CALL : Pseudo<"call", (outs GPR:$link), (ins address:$symbol), "$link, $symbol">;
def JUMP : Pseudo<"jump", (outs GPR:$scratch), (ins address:$symbol), "$symbol, $scratch">;

// Other assemblers leave it to the linker to shorten a call. This one does it, where it knows the
// distance: the call starts as a jump that may turn out to be too short.
def NEAR_CALL : UType<0b1101111, jump_target> { let isCodeGenOnly = true; }
def : AsmExpansion<(CALL GPRNoZero:$link, $symbol), [(NEAR_CALL $link, $symbol)]>, Requires<[HasRelax]>;
def : AsmExpansion<(JUMP X6, $symbol), [(NEAR_CALL X0, $symbol)]>, Requires<[HasRelax]>;

defvar far_call = [(AUIPC $link, (callee $symbol)), (JALR $link, $link, 0)];
def : AsmRelaxation<(NEAR_CALL GPRNoZero:$link, $symbol), far_call>;
def : AsmRelaxation<(NEAR_CALL X0, $symbol), [(AUIPC X6, (callee $symbol)), (JALR X0, X6, 0)]>;

// The linker fills both instructions, so neither may change.
let IsExact = true in {
  def : AsmExpansion<(CALL $link, $symbol), far_call>;
  def : AsmExpansion<(JUMP $scratch, $symbol),
                     [(AUIPC $scratch, (callee $symbol)), (JALR X0, $scratch, 0)]>;
}

foreach suffix = ["", "@plt"] in {
  def : InstAlias<"call\t${symbol}" # suffix, (CALL X1, $symbol), !empty(suffix)>;
  def : InstAlias<"tail\t${symbol}" # suffix, (JUMP X6, $symbol), !empty(suffix)>;
}
