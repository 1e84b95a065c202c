// Floats. Without their extension, these patterns do not apply, and the library does the work.

defvar TowardsZero = 0b001;
// A conversion that is exact ignores its mode, and is written with this one.
defvar Nearest = 0b000;

class Named<string stem, Precision precision> {
  Instruction It = !cast<Instruction>(stem # "_" # precision.Letter);
}

def fused : PatFrags<(ops node:$x, node:$y, node:$z),
                     [(fma node:$x, node:$y, node:$z), (fmuladd node:$x, node:$y, node:$z)]>;
def positive_zero : FPImmLeaf<fAny, [{ imm.to_bits() == 0 }]>;

// A conversion saturates, but makes the greatest integer of a NaN, where the IR has zero.
class Saturating<SDNode operation, string integer, Precision precision,
                 Instruction convert = Named<"FCVT_" # integer, precision>.It>
    : Pat<(XLenVT (operation precision.Registers:$x)),
          (AND (convert $x, TowardsZero), (SUB X0, (Named<"FEQ", precision>.It $x, $x)))>,
      Requires<convert.Predicates>;

foreach precision = [Single, Double] in {
  defvar floats = precision.Registers;
  defvar type = floats.RegTypes[0];
  defvar P = precision.Letter;

  foreach operation = [fadd, fsub, fmul, fdiv] in
    def : Select<(operation floats:$x, floats:$y),
                 (Named<!toupper(operation.IRName), precision>.It $x, $y, Dynamic)>;
  def : Select<(fsqrt floats:$x), (Named<"FSQRT", precision>.It $x, Dynamic)>;

  def : Select<(fused floats:$x, floats:$y, floats:$z), (Named<"FMADD", precision>.It $x, $y, $z, Dynamic)>;
  def : Select<(fused floats:$x, floats:$y, (fneg floats:$z)),
               (Named<"FMSUB", precision>.It $x, $y, $z, Dynamic)>;
  def : Select<(fused (fneg floats:$x), floats:$y, floats:$z),
               (Named<"FNMSUB", precision>.It $x, $y, $z, Dynamic)>;

  def : Select<(fneg floats:$x), (Named<"FSGNJN", precision>.It $x, $x)>;
  def : Select<(fabs floats:$x), (Named<"FSGNJX", precision>.It $x, $x)>;
  def : Select<(fcopysign floats:$x, floats:$y), (Named<"FSGNJ", precision>.It $x, $y)>;
  foreach operation = [fminnum, fminimumnum] in
    def : Select<(operation floats:$x, floats:$y), (Named<"FMIN", precision>.It $x, $y)>;
  foreach operation = [fmaxnum, fmaximumnum] in
    def : Select<(operation floats:$x, floats:$y), (Named<"FMAX", precision>.It $x, $y)>;

  def : Select<(XLenVT (setoeq floats:$x, floats:$y)), (Named<"FEQ", precision>.It $x, $y)>;
  def : Select<(XLenVT (setolt floats:$x, floats:$y)), (Named<"FLT", precision>.It $x, $y)>;
  def : Select<(XLenVT (setole floats:$x, floats:$y)), (Named<"FLE", precision>.It $x, $y)>;

  defvar X = !if(Is64Bit, "L", "W");
  defvar from_word = !if(!eq(precision, Double), Nearest, Dynamic);
  defvar mode = !if(Is64Bit, Dynamic, from_word);
  def : Select<(XLenVT (fp_to_sint floats:$x)), (Named<"FCVT_" # X, precision>.It $x, TowardsZero)>;
  def : Select<(XLenVT (fp_to_uint floats:$x)), (Named<"FCVT_" # X # "U", precision>.It $x, TowardsZero)>;
  def : Select<(type (sint_to_fp GPR:$x)), (!cast<Instruction>("FCVT_" # P # "_" # X) $x, mode)>;
  def : Select<(type (uint_to_fp GPR:$x)), (!cast<Instruction>("FCVT_" # P # "_" # X # "U") $x, mode)>;

  def : Saturating<fp_to_sint_sat, X, precision>;
  def : Saturating<fp_to_uint_sat, X # "U", precision>;

  def : Select<(type positive_zero), (!cast<Instruction>("FCVT_" # P # "_W") X0, from_word)>;
}

def : Select<(f32 fpimm:$imm), (FLW_AT (pooled $imm))>;
def : Select<(f64 fpimm:$imm), (FLD_AT (pooled $imm))>;
def : Select<(f32 (fpround FPR64:$x)), (FCVT_S_D $x, Dynamic)>;
def : Select<(f64 (fpextend FPR32:$x)), (FCVT_D_S $x, Nearest)>;

#ifdef RV32
def : Select<(f32 (bitconvert GPR:$x)), (FMV_W_X $x)>;
def : Select<(i32 (bitconvert FPR32:$x)), (FMV_X_W $x)>;
#else
def : Select<(f32 (low_bits_to_fp GPR:$x)), (FMV_W_X $x)>;
def : Select<(i64 (fp_to_low_bits FPR32:$x)), (FMV_X_W $x)>;
def : Select<(f64 (bitconvert GPR:$x)), (FMV_D_X $x)>;
def : Select<(i64 (bitconvert FPR64:$x)), (FMV_X_D $x)>;

def : Select<(f32 (uint_to_fp (unsigned_word GPR:$x))), (FCVT_S_WU $x, Dynamic)>;
def : Select<(f64 (uint_to_fp (unsigned_word GPR:$x))), (FCVT_D_WU $x, Nearest)>;

// A saturating conversion to a word, which is then sign-extended like any other.
multiclass ToWord<SDNode conversion, string integer> {
  def "" : SDNode<"RISCVISD::" # !toupper(NAME), SDTFPToIntOp> {
    let Meaning = (sext (i32 (conversion $a)));
  }
  defvar node = !cast<SDNode>(NAME);
  def : Rewrite<(i32 (conversion $x)), (trunc_nsw (i64 (native (node $x))))>;
  foreach precision = [Single, Double] in def : Saturating<node, integer, precision>;
}
defm to_signed_word : ToWord<fp_to_sint_sat, "W">;
defm to_unsigned_word : ToWord<fp_to_uint_sat, "WU">;
#endif
