// Integer operations in terms of simpler ones of the same width.

def : Rewrite<(sub $x, $y), (not (native (add (native (not $x)), $y)))>;
def : Rewrite<(abs $x), (native (smax $x, (ineg $x)))>;
def : Rewrite<(uaddsat $x, $y), (add (native (umin $x, (not $y))), $y)>;
def : Rewrite<(usubsat $x, $y), (sub (native (umax $x, $y)), $y)>;

def : ByLibrary<(mul $x, $y)>;

// Long multiplication with digits of half the width, whose products cannot overflow.
def low_digit : OutPatFrag<(ops $x), (and $x, (low_bits (srl $width, 1)))>;
def high_digit : OutPatFrag<(ops $x), (srl $x, (srl $width, 1))>;
defvar first_row = (add (mul (high_digit $x), (low_digit $y)),
                        (high_digit (mul (low_digit $x), (low_digit $y))));
defvar second_row = (add (mul (low_digit $x), (high_digit $y)), (low_digit first_row));
def : Rewrite<(mulhu $x, $y),
              (add (add (mul (high_digit $x), (high_digit $y)), (high_digit first_row)),
                   (high_digit second_row))>,
      Provided<[(seteq (urem (width_of $x), 2), 0)]>;
def : Rewrite<(mulhs $x, $y),
              (sub (mulhu $x, $y), (add (and (sign_mask $x), $y), (and (sign_mask $y), $x)))>;

// Each funnel shift by the other.
let Conditions = [(setne (funnel_amount $by), 0)] in {
  def : Rewrite<(fshl $high, $low, imm:$by),
                (native (fshr $high, $low, (sub $width, (funnel_amount $by))))>;
  def : Rewrite<(fshr $high, $low, imm:$by),
                (native (fshl $high, $low, (sub $width, (funnel_amount $by))))>;
}
let Conditions = [(seteq (ctpop (width_of $by)), 1), (setugt (width_of $by), 1)] in {
  def : Rewrite<(fshl $high, $low, $by),
                (native (fshr (srl $high, 1), (fshr $high, $low, 1), (not $by)))>;
  def : Rewrite<(fshr $high, $low, $by),
                (native (fshl (fshl $high, $low, 1), (shl $low, 1), (not $by)))>;

  // Or by plain shifts. A rotation by zero may move neither way, which saves the shift by one.
  defvar forth = (funnel_amount $by);
  defvar back = (funnel_amount (ineg $by));
  defvar rest = (funnel_amount (not $by));
  def : Rewrite<(fshl $x, $x, $by), (or (shl $x, forth), (srl $x, back))>;
  def : Rewrite<(fshr $x, $x, $by), (or (shl $x, back), (srl $x, forth))>;
  def : Rewrite<(fshl $high, $low, $by), (or (shl $high, forth), (srl (srl $low, 1), rest))>;
  def : Rewrite<(fshr $high, $low, $by), (or (shl (shl $high, 1), rest), (srl $low, forth))>;
}

// Division. A shift rounds down, so a negative dividend is first raised to round towards zero.
def size_of : OutPatFrag<(ops $c), (negate_if $c, (sign_mask $c))>;
defvar shifted_down = (sra (add $x, (and (sign_mask $x), (sub (size_of $c), 1))), (cttz $c));
let Conditions = [(seteq (ctpop (size_of $c)), 1)] in {
  def : Simplification<(sdiv $x, imm:$c),
                       (select (setlt $c, 0), (ineg shifted_down), shifted_down)>;
  def : Simplification<(srem $x, imm:$c), (sub $x, (shl shifted_down, (cttz $c)))>;
}

// A multiplication beats any instruction that divides. Widths.td brings narrow integers here.
class DivisionByConstant<dag from, list<dag> conditions>
    : Routine<from, "divide_by_constant", [add, sub, mul, mulhu, mulhs, srl, sra]>,
      Provided<conditions # [(setule (width_of $x), 64)]>;
foreach op = divisions in {
  let IsSimplification = true in
  def : DivisionByConstant<(op $x, imm:$c), [(native (mul $x, $x))]>;
  def : DivisionByConstant<(op x_in_halves, imm:$c), [(native (mul $x_low, $x_low))]>;
}

def : Rewrite<(urem $x, $y), (sub $x, (mul (native (udiv $x, $y)), $y))>;
def : Rewrite<(srem $x, $y), (sub $x, (mul (native (sdiv $x, $y)), $y))>;
foreach op = divisions in def : ByLibrary<(op $x, $y)>;
def : Rewrite<(sdiv $x, $y), (negate_if (udiv (abs $x), (abs $y)), (sign_mask (xor $x, $y)))>;
def : Rewrite<(srem $x, $y), (negate_if (urem (abs $x), (abs $y)), (sign_mask $x))>;

// This estimates 2^32 / y from below in floating point and refines that once, which leaves the
// quotient at most two short (Rodeheffer, "Software Integer Division", 2008).
def rough_fdiv : Refine<fdiv, 2>, WithFlags<[FlagAllowReciprocal, FlagApproxFunc]>;
def refined : OutPatFrag<(ops $rough, $y), (add $rough, (mulhu $rough, (mul (ineg $y), $rough)))>;
def reduced : OutPatFrag<(ops $rest, $y), (select (setuge $rest, $y), (sub $rest, $y), $rest)>;
def raised : OutPatFrag<(ops $quotient, $rest, $y),
                        (select (setuge $rest, $y), (add $quotient, 1), $quotient)>;
defvar reciprocal = (f32 (native (rough_fdiv 1, (uint_to_fp $y))));
defvar estimate = (mulhu $x, (refined (fp_to_uint (fmul reciprocal, "4294966784")), $y));
defvar shortfall = (sub $x, (native (mul estimate, $y)));
def : Rewrite<(udiv i32:$x, $y),
              (raised (raised estimate, shortfall, $y), (reduced shortfall, $y), $y)>;
def : Rewrite<(urem i32:$x, $y), (reduced (reduced shortfall, $y), $y)>;

// A condition cannot look at a constant of over 128 bits, so a routine finds the powers of two.
foreach op = [udiv, urem] in {
  def : Routine<(op $x, y_in_halves), "divide_by_power_of_two", [and, or, shl, srl]>;
  def : Routine<(op $x, $y), "long_division",
                [ctlz, smax, add, sub, shl, srl, or, setcc, select, br, brcond]>;
}

// Counting and reordering bits, in a legal or a narrow type. A step that is too long folds away.
defvar runs = [1, 2, 4, 8, 16, 32, 64];
// Alternate runs of ones and zeros, ones lowest: 0x55.., 0x33.., 0x0f.. and so on.
def alternating : OutPatFrag<(ops $run), (trunc (udiv (i128 -1), (add (shl 1, (zext $run)), 1)))>;
def smear : OutPatFrag<(ops $x, $run), (or $x, (srl $x, $run))>;
def add_above : OutPatFrag<(ops $x, $run), (add $x, (srl $x, $run))>;
def swap_neighbours : OutPatFrag<(ops $x, $run), (or (shl (and $x, (alternating $run)), $run),
                                                     (and (srl $x, $run), (alternating $run)))>;
class InTurn<OutPatFrag step, dag start, list<int> lengths> {
  dag Result = !foldl(start, lengths, so_far, run, (step so_far, run));
}

def : Rewrite<(ctlz $x), (select (setne $x, 0), (native (ctlz_zero_undef $x)), $width)>;
def : Rewrite<(cttz $x), (select (setne $x, 0), (native (cttz_zero_undef $x)), $width)>;
def : Rewrite<(ctlz $x), (sub $width, (ctpop InTurn<smear, (iAny $x), runs>.Result))>;
def : Rewrite<(cttz $x), (ctpop (and (not $x), (add $x, -1)))>;
foreach op = [ctpop, bitreverse] in def : Rewrite<(op i1:$x), (ops $x)>;

// Each byte is counted, and the counts are summed in the lowest. The masks leave out the high
// bytes that are known to be zero, so that they are short constants for a narrow integer.
def count_mask : OutPatFrag<(ops $x, $run),
                            (srl (alternating $run), (and (ctlz (possible_bits $x)), -8))>;
defvar in_twos = (sub $x, (and (srl $x, 1), (count_mask $x, 1)));
defvar in_fours = (add (and in_twos, (count_mask $x, 2)), (and (srl in_twos, 2), (count_mask $x, 2)));
defvar in_bytes = (and (add_above in_fours, 4), (count_mask $x, 4));
let Conditions = [(seteq (urem (width_of $x), 8), 0),
                  (or (is_legal $x), (setule (width_of $x), 32))] in {
  def : Rewrite<(ctpop $x), (and InTurn<add_above, in_bytes, [8, 16, 32, 64]>.Result, 255)>;
  def : Rewrite<(bitreverse $x), InTurn<swap_neighbours, (bswap $x), [4, 2, 1]>.Result>;
}

def : Rewrite<(bswap i8:$x), (ops $x)>;
foreach type = [i16, i32, i64, i128] in {
  defvar half = !div(type.Size, 2);
  defvar shorter = !filter(run, runs, !and(!ge(run, 8), !lt(run, half)));
  def : Rewrite<(bswap type:$x), (rotl InTurn<swap_neighbours, (type $x), shorter>.Result, half)>;
}

// Other types are widened first.
foreach op = [bswap, bitreverse] in
  def : Promotion<(op $x), (trunc_nuw (srl (op (anyext $x)), spare))>;
