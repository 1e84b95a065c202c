// Integer arithmetic.

def mul_once : Refine<mul, 2>, WithOneUse;
def multiply_add : PatFrag<(ops node:$a, node:$b, node:$c),
                           (add (mul_once node:$a, node:$b), node:$c)>;

foreach t = Integers in {
  def ADD # t.Name : Binary<add, "add" # t.Signed, t>;
  def MUL # t.Name : Binary<mul, "mul.lo" # t.Signed, t>;
  def MAD # t.Name : Ternary<multiply_add, "mad.lo" # t.Signed, t>;
}

foreach t = [I32, I64] in {
  def SUB # t.Name : Binary<sub, "sub" # t.Signed, t>;
  def NEG # t.Name : Unary<ineg, "neg" # t.Signed, t>;
  def ABS # t.Name : Unary<abs, "abs" # t.Signed, t>;
}

// ptxas lets -32768 become +32768 in `neg.s16` and `abs.s16`, and in any `sub.s16` that it finds to
// be a negation. It wraps the unsigned form.
def SUBi16 : Binary<sub, "sub.u16", I16>;

// `add.sat.s32` and `sub.sat.s32` are left out: ptxas takes a - b and a + (-b) for the same, which
// they are not when b is the least integer.

// A result that has overflowed has the wrong sign, so it tells which limit was passed.
def limited : OutPatFrag<(ops $result, $has_overflowed),
                         (select $has_overflowed,
                                 (xor (sra $result, (sub $width, 1)), (shl 1, (sub $width, 1))),
                                 $result)>;
foreach t = [i32, i64] in {
  def : Rewrite<(saddsat t:$a, $b),
                (limited (add $a, $b), (xor (setlt (add $a, $b), $a), (setlt $b, 0)))>;
  def : Rewrite<(ssubsat t:$a, $b),
                (limited (sub $a, $b), (xor (setlt (sub $a, $b), $a), (setgt $b, 0)))>;
}

// The hardware computes in 32 bits, where these cannot overflow.
def clamped : OutPatFrag<(ops $exact), (trunc (smax (smin (i32 $exact), 32767), -32768))>;
def : Rewrite<(saddsat i16:$a, $b), (clamped (add (sext $a), (sext $b)))>;
def : Rewrite<(ssubsat i16:$a, $b), (clamped (sub (sext $a), (sext $b)))>;

multiclass SignedAndUnsigned<SDNode signed, SDNode unsigned, string mnemonic> {
  foreach t = Integers in {
    def s # t.VT.Size : Binary<signed, mnemonic # t.Signed, t>;
    def u # t.VT.Size : Binary<unsigned, mnemonic # t.Unsigned, t>;
  }
}

defm MULHI : SignedAndUnsigned<mulhs, mulhu, "mul.hi">;
defm DIV : SignedAndUnsigned<sdiv, udiv, "div">;
defm REM : SignedAndUnsigned<srem, urem, "rem">;
defm MIN : SignedAndUnsigned<smin, umin, "min">;
defm MAX : SignedAndUnsigned<smax, umax, "max">;

// The whole product of two narrow integers. Address arithmetic is full of these.
def narrowed : SDNodeXForm<imm, [{ Operand::Int(node.int().unwrap_or(0)) }]>;
def power_of_two : SDNodeXForm<imm, [{ Operand::Int(1 << node.int().unwrap_or(0)) }]>;

// ptxas makes better code of mul.wide and add than of mad.wide.
multiclass Wide<SDNode extend, string suffix, Integer narrow, Integer wide, ImmRange factor> {
  defvar product = PatFrag<(ops node:$a, node:$b), (mul (extend node:$a), (extend node:$b))>;
  def MULWIDE # NAME : Does<product, "mul.wide" # suffix, [wide], [narrow, narrow]>;

  defvar multiply = !cast<Instruction>("MULWIDE" # NAME);
  defvar plus = !cast<Instruction>("ADD" # wide.Name);
  defvar amount = ImmRange<i32, 0, !sub(narrow.VT.Size, 2)>;
  def : Pat<(mul (extend narrow.VT:$a), factor:$b), (multiply $a, (narrowed $b))>;
  def : Pat<(multiply_add (extend narrow.VT:$a), (extend narrow.VT:$b), wide.VT:$c),
            (plus (multiply $a, $b), $c)>;
  def : Pat<(multiply_add (extend narrow.VT:$a), factor:$b, wide.VT:$c),
            (plus (multiply $a, (narrowed $b)), $c)>;
  def : Pat<(wide.VT (shl (extend narrow.VT:$a), amount:$b)), (multiply $a, (power_of_two $b))>;
  def : Pat<(add wide.VT:$c, (shl (extend narrow.VT:$a), amount:$b)),
            (plus $c, (multiply $a, (power_of_two $b)))>;
}

defm s16 : Wide<sext, ".s16", I16, I32, SImm<i32, 16>>;
defm u16 : Wide<zext, ".u16", I16, I32, UImm<i32, 16>>;
defm s32 : Wide<sext, ".s32", I32, I64, SImm<i64, 32>>;
defm u32 : Wide<zext, ".u32", I32, I64, UImm<i64, 32>>;
