// Logic, shifts, and the counting and moving of bits.

foreach t = [Pred, I16, I32, I64] in {
  def AND # t.Name : Binary<and, "and" # t.Bits, t>;
  def OR # t.Name : Binary<or, "or" # t.Bits, t>;
  def XOR # t.Name : Binary<xor, "xor" # t.Bits, t>;
  def NOT # t.Name : Unary<not, "not" # t.Bits, t>;
}

// On one bit, arithmetic is logic.
foreach operation = [add, sub] in
  def : Pat<(operation i1:$a, i1:$b), (XORi1 $a, $b)>;
foreach operation = [mul, umin, smax] in
  def : Pat<(operation i1:$a, i1:$b), (ANDi1 $a, $b)>;
foreach operation = [umax, smin] in
  def : Pat<(operation i1:$a, i1:$b), (ORi1 $a, $b)>;

def : Pat<(select i1:$p, i1:$a, i1:$b), (ORi1 (ANDi1 $p, $a), (ANDi1 (NOTi1 $p), $b))>;

foreach t = Integers in {
  def SHL # t.Name : Does<shl, "shl" # t.Bits, [t], [t, I32]>, Shifts<shl, t>;
  def SHRs # t.VT.Size : Does<sra, "shr" # t.Signed, [t], [t, I32]>, Shifts<sra, t>;
  def SHRu # t.VT.Size : Does<srl, "shr" # t.Unsigned, [t], [t, I32]>, Shifts<srl, t>;
}

// PTX names the low word first.
let Predicates = [HasSM32] in {
  def SHFL : Does<fshl, "shf.l.wrap.b32", [I32], [I32, I32, I32], "$d, $b, $a, $c">;
  def SHFR : Does<fshr, "shf.r.wrap.b32", [I32], [I32, I32, I32], "$d, $b, $a, $c">;
}

// Both operands of a narrow funnel shift fit in one word. By a constant, two shifts are less.
foreach t = [i8, i16] in {
  defvar known = (and $by, !sub(t.Size, 1));
  def : Rewrite<(fshl t:$high, $low, imm:$by),
                (or (shl $high, known), (srl $low, (sub $width, known)))>;
  def : Rewrite<(fshr t:$high, $low, imm:$by),
                (or (shl $high, (sub $width, known)), (srl $low, known))>;

  defvar joined = (or (shl (i32 (anyext $high)), t.Size), (zext $low));
  defvar amount = (and (i32 (anyext $by)), !sub(t.Size, 1));
  def : Rewrite<(fshl t:$high, $low, $by), (trunc (srl (shl joined, amount), t.Size))>;
  def : Rewrite<(fshr t:$high, $low, $by), (trunc (srl joined, amount))>;
}

let Predicates = [HasSM20] in {
  def POPCi32 : Unary<ctpop, "popc.b32", I32>;
  def CLZi32 : Unary<ctlz, "clz.b32", I32>;
  def BREVi32 : Unary<bitreverse, "brev.b32", I32>;
  def BREVi64 : Unary<bitreverse, "brev.b64", I64>;

  let hasSideEffects = false in {
    // A count has 32 bits, whatever it counts in.
    def POPCi64 : InstPTX<(outs RegI32:$d), (ins SrcI64:$a), "popc.b64\t$d, $a">,
                  Gives<(i32 (trunc (ctpop $a)))>;
    def CLZi64 : InstPTX<(outs RegI32:$d), (ins SrcI64:$a), "clz.b64\t$d, $a">,
                 Gives<(i32 (trunc (ctlz $a)))>;
    def PRMTi32 : InstPTX<(outs RegI32:$d), (ins SrcI32:$a, SrcI32:$b, SrcI32:$selector),
                          "prmt.b32\t$d, $a, $b, $selector">, Permutes;
    foreach sign = ["s", "u"] in
      def BFE # sign # 32 : InstPTX<(outs RegI32:$d), (ins SrcI32:$a, SrcI32:$start, SrcI32:$width),
                                    "bfe." # sign # "32\t$d, $a, $start, $width">,
                            Extracts<!if(!eq(sign, "s"), sra, srl)>;
  }
}

def bit_position : UImm<i32, 5>;

// ptxas makes a shift part of a sum, at no cost, if nothing else uses it. So each sum has its own.
def : Pat<(add i64:$a, (shl i64:$b, bit_position:$by)), (ADDi64 $a, (SHLi64 $b, $by))>;

def low_mask : ImmLeaf<i32, [{ imm > 0 && imm & (imm + 1) == 0 }]>;
def mask_width : SDNodeXForm<imm, [{ Operand::Int(node.int().unwrap_or(0).count_ones().into()) }]>;
def srl_once : Refine<srl, 2>, WithOneUse;

// A shift left and a longer one right leave a signed field.
def shl_once : Refine<shl, 2>, WithOneUse;
def signed_field : PatFrag<(ops node:$a), (sra (shl_once node:$a, bit_position), bit_position),
                           [{ node.operand(0).operand(1).int() <= node.operand(1).int() }]>;
def field_start : SDNodeXForm<sra, [{
  let amount = |shift: Node<'_>| shift.operand(1).int().unwrap_or(0);
  Operand::Int(amount(node) - amount(node.operand(0)))
}]>;
def field_width : SDNodeXForm<sra, [{ Operand::Int(32 - node.operand(1).int().unwrap_or(0)) }]>;

def reversed_bytes : OutPatFrag<(ops node:$a), (PRMTi32 node:$a, 0, 0x0123)>;

let Predicates = [HasSM20] in {
  def : Pat<(ctpop i64:$a), (PACKi64 (POPCi64 $a), 0)>;
  def : Pat<(ctlz i64:$a), (PACKi64 (CLZi64 $a), 0)>;
  def : Pat<(cttz i32:$a), (CLZi32 (BREVi32 $a))>;
  def : Pat<(cttz i64:$a), (PACKi64 (CLZi64 (BREVi64 $a)), 0)>;
  def : Pat<(i32 (trunc (ctpop i64:$a))), (POPCi64 $a)>;
  def : Pat<(i32 (trunc (ctlz i64:$a))), (CLZi64 $a)>;

  def : Pat<(bswap i16:$a), (LOWi32 (PRMTi32 (PACKi32 $a, 0), 0, 0x3201))>;
  def : Pat<(bswap i32:$a), (reversed_bytes $a)>;
  def : Pat<(bswap i64:$a), (PACKi64 (reversed_bytes (HIGHi64 $a)), (reversed_bytes (LOWi64 $a)))>;

  def : Pat<(and (srl_once i32:$a, bit_position:$start), low_mask:$mask),
            (BFEu32 $a, $start, (mask_width $mask))>;
  def : Pat<(signed_field:$shift i32:$a),
            (BFEs32 $a, (field_start $shift), (field_width $shift))>;
}
