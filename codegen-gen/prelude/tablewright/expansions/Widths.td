// Integers that no register holds as they are: the narrow in a wider type, and the wide in halves.

def : Rewrite<(add i1:$x, $y), (xor $x, $y)>;
def : Rewrite<(sub i1:$x, $y), (xor $x, $y)>;
def : Rewrite<(mul i1:$x, $y), (and $x, $y)>;

def : Rewrite<(i1 (trunc $x)), (setne (and $x, 1), 0)>;
def : Rewrite<(zext i1:$x), (native (select $x, 1, 0))>;
def : Rewrite<(sext i1:$x), (native (select $x, -1, 0))>;

// An extension that the operands have for free carries over to the result.
defvar are_zero_extended = [(is_zero_extended $x), (is_zero_extended $y)];
defvar are_sign_extended = [(is_sign_extended $x), (is_sign_extended $y)];
foreach op = [and, or, xor, umin, umax] in {
  def : Promotion<(op $x, $y), (trunc_nuw (op (zext $x), (zext $y)))>, Provided<are_zero_extended>;
  def : Promotion<(op $x, $y), (trunc_nsw (op (sext $x), (sext $y)))>, Provided<are_sign_extended>;
}
def : Promotion<(and $x, $y), (trunc_nuw (and (anyext $x), (zext $y)))>,
      Provided<[(is_zero_extended $y)]>;

foreach op = [add, sub, mul, and, or, xor] in
  def : Promotion<(op $x, $y), (trunc (op (anyext $x), (anyext $y)))>;
foreach op = [srl, umin, umax, usubsat, udiv, urem] in
  def : Promotion<(op $x, $y), (trunc_nuw (op (zext $x), (zext $y)))>;
foreach op = [smin, smax, srem] in
  def : Promotion<(op $x, $y), (trunc_nsw (op (sext $x), (sext $y)))>;
def : Promotion<(sdiv $x, $y), (trunc (sdiv (sext $x), (sext $y)))>;
def : Promotion<(shl $x, $by), (trunc (shl (anyext $x), (zext $by)))>;
def : Promotion<(sra $x, $by), (trunc_nsw (sra (sext $x), (zext $by)))>;
def : Promotion<(abs $x), (trunc_nuw (abs (sext $x)))>;
def : Promotion<(ctpop $x), (trunc_nuw (ctpop (zext $x)))>;

// These depend on the width, and are corrected for the spare bits.
def : Promotion<(ctlz_zero_undef $x), (trunc (sub (ctlz_zero_undef (zext $x)), spare))>;
def : Promotion<(ctlz $x), (trunc_nuw (sub (ctlz (zext $x)), spare))>;
def : Promotion<(cttz $x), (trunc_nuw (cttz_zero_undef (or (anyext $x), (shl 1, (width_of $x)))))>;
// Only to an instruction: an expansion takes fewer steps in the narrow type.
foreach op = [bswap, bitreverse] in
  def : Promotion<(op $x), (trunc_nuw (srl (native (op (anyext $x))), spare))>;
let Conditions = [(setuge (i32 (width_of (zext $x))), (shl (width_of $x), 1))] in {
  def : Promotion<(mulhu $x, $y), (trunc_nuw (srl (mul (zext $x), (zext $y)), (width_of $x)))>;
  def : Promotion<(mulhs $x, $y), (trunc_nsw (sra (mul (sext $x), (sext $y)), (width_of $x)))>;
}
def : Promotion<(mulhu $x, $y), (trunc_nuw (mulhu (shl (anyext $x), spare), (zext $y)))>;

def : Promotion<(uaddsat $x, $y),
                (trunc_nuw (umin (add (zext $x), (zext $y)), (low_bits (width_of $x))))>;
defvar greatest = (low_bits (sub (width_of $x), 1));
def : Promotion<(saddsat $x, $y), (saturate (add (sext $x), (sext $y)), greatest)>;
def : Promotion<(ssubsat $x, $y), (saturate (sub (sext $x), (sext $y)), greatest)>;

// Halves.
foreach op = [and, or, xor] in
  def : Rewrite<(op x_in_halves, y_in_halves),
                (build_pair (op $x_low, $y_low), (op $x_high, $y_high))>;

let Conditions = [(is_legal $x_low)] in {
  def : Rewrite<(add x_in_halves, y_in_halves),
                (build_pair (add $x_low, $y_low),
                            (add (add $x_high, $y_high), (carry $x_low, $y_low)))>;
  def : Rewrite<(sub x_in_halves, y_in_halves),
                (build_pair (sub $x_low, $y_low),
                            (sub (sub $x_high, $y_high), (borrow $x_low, $y_low)))>;
}
def : Rewrite<(mul x_in_halves, y_in_halves),
              (build_pair (mul $x_low, $y_low), (mulhs $x_low, $y_low))>,
      Provided<[(is_legal $x_low)] # are_sign_extended>;
def : Rewrite<(mul x_in_halves, y_in_halves),
              (build_pair (mul $x_low, $y_low),
                          (add (add (mul $x_low, $y_high), (mul $x_high, $y_low)),
                               (mulhu $x_low, $y_low)))>,
      Provided<[(is_legal $x_low)]>;

// Halving again and again would repeat work, so more words than two are taken one by one.
foreach op = [add, sub] in
  def : Routine<(op x_in_halves, y_in_halves), "add_words", [add, sub, or, carry, borrow]>;
foreach op = [mul, mulhu] in
  def : Routine<(op x_in_halves, y_in_halves), "multiply_words", [add, mul, mulhu, carry]>;

// A shift is within the halves, and then by a whole half if the amount is that large.
defvar within = (and $y_low, (sub $width, 1));
defvar is_short = (seteq (and $y_low, $width), 0);
def : Rewrite<(shl x_in_halves, y_in_halves),
              (build_pair (select is_short, (shl $x_low, within), 0),
                          (select is_short, (fshl $x_high, $x_low, within), (shl $x_low, within)))>;
class RightShiftOfHalves<SDNode op, dag fill>
    : Rewrite<(op x_in_halves, y_in_halves),
              (build_pair (select is_short, (fshr $x_high, $x_low, within), (op $x_high, within)),
                          (select is_short, (op $x_high, within), fill))>;
def : RightShiftOfHalves<srl, (like $x_high, 0)>;
def : RightShiftOfHalves<sra, (sign_mask $x_high)>;

// Three halves, of four, reach the result of a funnel shift.
class FunnelOfHalves<SDNode op, dag takes_upper>
    : Rewrite<(op x_in_halves, (build_pair $z_low, $z_high), y_in_halves),
              (build_pair (op (select takes_upper, $x_low, $z_high),
                              (select takes_upper, $z_high, $z_low), $y_low),
                          (op (select takes_upper, $x_high, $x_low),
                              (select takes_upper, $x_low, $z_high), $y_low))>;
def : FunnelOfHalves<fshl, is_short>;
def : FunnelOfHalves<fshr, (setne (and $y_low, $width), 0)>;

foreach op = [bswap, bitreverse] in
  def : Rewrite<(op x_in_halves), (build_pair (op $x_high), (op $x_low))>;
def : Rewrite<(ctpop x_in_halves), (build_pair (add (ctpop $x_low), (ctpop $x_high)), 0)>;
def : Rewrite<(ctlz x_in_halves),
              (build_pair (select (setne $x_high, 0), (ctlz_zero_undef $x_high),
                                  (add (ctlz:$flags $x_low), $width)), 0)>;
def : Rewrite<(cttz x_in_halves),
              (build_pair (select (setne $x_low, 0), (cttz_zero_undef $x_low),
                                  (add (cttz:$flags $x_high), $width)), 0)>;
foreach op = [udiv, urem] in
  def : Rewrite<(op (build_pair $x_low, 0), (build_pair $y_low, 0)),
                (build_pair (op $x_low, $y_low), 0)>;
