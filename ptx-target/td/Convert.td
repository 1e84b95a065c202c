// Conversions. An instruction is named after its two types, result first.

class Convert<SDPatternOperator operation, string modifiers, Kind to, Kind from>
    : Does<operation, "cvt" # modifiers, [to], [from]>;

foreach wide = Integers in
foreach narrow = !filter(t, Integers, !lt(t.VT.Size, wide.VT.Size)) in {
  defvar w = wide.VT.Size;
  defvar n = narrow.VT.Size;
  def CVTs # w # s # n : Convert<sext, wide.Signed # narrow.Signed, wide, narrow>;
  def CVTu # w # u # n : Convert<zext, wide.Unsigned # narrow.Unsigned, wide, narrow>;
  def CVTu # n # u # w : Convert<trunc, narrow.Unsigned # wide.Unsigned, narrow, wide>;
}

// A source register may be wider than the source type, which saves a truncation.
class SignExtend<Integer t, int low, dag pattern>
    : InstPTX<(outs t.Reg:$d), (ins t.Reg:$a), "cvt" # t.Signed # ".s" # low # "\t$d, $a",
              [(set t.VT:$d, pattern)]>;

def SEXTi16i8 : SignExtend<I16, 8, (sext_inreg i16:$a, i8)>;
foreach t = [I32, I64] in {
  def SEXT # t.Name # i8 : SignExtend<t, 8, (sext (sext_inreg (i16 (trunc t.VT:$a)), i8))>;
  def SEXT # t.Name # i16 : SignExtend<t, 16, (sext (i16 (trunc t.VT:$a)))>;
}
def SEXTi64i32 : SignExtend<I64, 32, (sext (i32 (trunc i64:$a)))>;
def : Pat<(sra (shl i64:$a, (i32 32)), (i32 32)), (SEXTi64i32 $a)>;

// A predicate has no cvt.
foreach t = Integers in {
  defvar choose = !cast<Instruction>("SELP" # t.Name);
  defvar mask = !cast<Instruction>("AND" # t.Name);
  defvar differs = !cast<Instruction>("SETNE" # t.Name);
  def : Pat<(t.VT (zext i1:$p)), (choose 1, 0, $p)>;
  def : Pat<(t.VT (sext i1:$p)), (choose -1, 0, $p)>;
  def : Pat<(i1 (trunc t.VT:$a)), (differs (mask $a, 1), 0)>;
}

// Every processor converts halves, though not all compute with them.
foreach f = Singles # [F64, F16, BF16] in
foreach t = Integers in {
  defvar needs = !if(!eq(f, F16), []<Predicate>, f.Needs);
  defvar n = t.VT.Size;
  def CVTs # n # f.Name
      : Convert<fp_to_sint, ".rzi" # f.Ftz # t.Signed # f.Suffix, t, f>, On<f, needs>,
        Saturates<fp_to_sint_sat, t, f>;
  def CVTu # n # f.Name
      : Convert<fp_to_uint, ".rzi" # f.Ftz # t.Unsigned # f.Suffix, t, f>, On<f, needs>,
        Saturates<fp_to_uint_sat, t, f>;
  if !empty(f.Ftz) then {
    def CVT # f.Name # s # n : Convert<sint_to_fp, ".rn" # f.Suffix # t.Signed, f, t>, On<f, needs>;
    def CVT # f.Name # u # n
        : Convert<uint_to_fp, ".rn" # f.Suffix # t.Unsigned, f, t>, On<f, needs>;
  }
}

// cvt always saturates, but it makes zero of a NaN only when neither type has 64 bits.
def : Pat<(i16 (fp_to_sint_sat f32:$a)), (CVTs16f32 $a)>;
def : Pat<(i16 (fp_to_uint_sat f32:$a)), (CVTu16f32 $a)>;
def : Pat<(i32 (fp_to_sint_sat f32:$a)), (CVTs32f32 $a)>;
def : Pat<(i32 (fp_to_uint_sat f32:$a)), (CVTu32f32 $a)>;

foreach t = Singles in {
  def CVTf64 # t.Name : Convert<fpextend, t.Ftz # ".f64.f32", F64, t>, On<t, t.Needs # [HasSM13]>;
  def CVT # t.Name # f64
      : Convert<fpround, ".rn" # t.Ftz # ".f32.f64", t, F64>, On<t, t.Needs # [HasSM13]>;
}

def CVTf32f16 : Convert<fpextend, ".f32.f16", F32, F16>;
def CVTf16f32 : Convert<fpround, ".rn.f16.f32", F16, F32>;
def CVTf64f16 : Convert<fpextend, ".f64.f16", F64, F16>, On<F64>;
def CVTf16f64 : Convert<fpround, ".rn.f16.f64", F16, F64>, On<F64>;

def CVTbf16f32 : Convert<fpround, ".rn.bf16.f32", BF16, F32>, Requires<[HasSM80]>;
def CVTbf16f64 : Convert<fpround, ".rn.bf16.f64", BF16, F64>, On<BF16>;

// A bfloat is the top half of a float.
def widened_bfloat : OutPatFrag<(ops node:$a), (FROMBITSf32 (PACKi32 0, node:$a))>;
def : Pat<(f32 (fpextend bf16:$a)), (widened_bfloat $a)>;
def : Pat<(f64 (fpextend bf16:$a)), (CVTf64f32 (widened_bfloat $a))>, On<F64>;

// Two roundings at once. PTX names the high lane first.
foreach t = [F16x2, BF16x2] in let Predicates = [HasSM80] in {
  defvar lane = t.VT.ElementType;
  defvar rounded = PatFrag<(ops node:$a), (lane (fpround node:$a))>;
  defvar pair = PatFrag<(ops node:$a, node:$b),
                        (build_vector (rounded node:$a), (rounded node:$b))>;
  def CVT # t.Name # f32 : Does<pair, "cvt.rn" # t.Suffix # ".f32", [t], [F32, F32], "$d, $b, $a">;
  def : Pat<(i32 (build_pair (i16 (bitconvert (rounded f32:$a))), (bitconvert (rounded f32:$b)))),
            (COPY_TO_REGCLASS (!cast<Instruction>("CVT" # t.Name # "f32") $a, $b), RegI32)>;
}
