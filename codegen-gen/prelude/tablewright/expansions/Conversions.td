// Conversions to floats, from them, and between them.

// Two to a power that is not negative, which is infinity if it is past the range of $like.
def two_to_any : OutPatFrag<(ops $n, $like), (two_to (umin $n, (add (bias $like), 1)))>;

// Integers to floats.
def : Rewrite<(sint_to_fp i1:$x), (select $x, -1, 0)>;
def : Rewrite<(uint_to_fp i1:$x), (select $x, 1, 0)>;
def : Widening<(sint_to_fp $x), (native (sint_to_fp (sext $x)))>;
foreach op = [uint_to_fp, sint_to_fp] in def : Widening<(uint_to_fp $x), (native (op (zext $x)))>;

foreach op = [sint_to_fp, uint_to_fp] in {
  // An integer that single precision would round is far beyond the range of half.
  def : Rewrite<(f16 (op $x)), (fpround (f32 (op $x)))>;
  def : Rewrite<(bf16 (op $x)), (fpround (f32 (op $x)))>, Provided<[(setule (width_of $x), 24)]>;
  def : ByLibrary<(op $x)>;
}
defvar by_magnitude = (select (setlt $x, 0), (fneg (uint_to_fp (abs $x))), (uint_to_fp (abs $x)));
def : Rewrite<(sint_to_fp $x), by_magnitude>, Provided<[(not (is_legal $x))]>;
def : Rewrite<(bf16 (sint_to_fp $x)), by_magnitude>;

// This converts the leading bits of an unsigned integer, and scales the result. The lowest of them
// stands for all that were dropped, which is all that rounding needs to know.
class LeadingBits<ValueType type, int count> {
  defvar dropped = (smax (sub (sub (width_of $x), (i32 (zext (ctlz $x)))), count), 0);
  defvar leading = (srl $x, (zext dropped));
  dag Kept = (type (or (zext leading), (zext (setne (shl leading, (zext dropped)), $x))));
  dag Scale =
      (select (setule (width_of $x), 128), (two_to dropped), (two_to_any dropped, $result));
}
defvar leading_24 = LeadingBits<i32, 24>;
def : Rewrite<(bf16 (uint_to_fp $x)),
              (fpround (f32 (fmul (uint_to_fp leading_24.Kept), leading_24.Scale)))>;
foreach type = [i64, i32] in
foreach op = [uint_to_fp, sint_to_fp] in {
  defvar count = !if(!eq(op, uint_to_fp), type.Size, !sub(type.Size, 1));
  defvar leading_bits = LeadingBits<type, count>;
  def : Rewrite<(uint_to_fp $x), (fmul (native (op leading_bits.Kept)), leading_bits.Scale)>,
        Provided<[(setugt (width_of $x), count), (setuge count, (add (fraction_bits $result), 3)),
                  (not (has_16_bits $result))]>;
}

// Floats to integers.
def : Widening<(fp_to_sint $x), (trunc (native (fp_to_sint $x)))>;
foreach op = [fp_to_uint, fp_to_sint] in def : Widening<(fp_to_uint $x), (trunc (native (op $x)))>;
foreach op = [fp_to_sint, fp_to_uint, fp_to_sint_sat, fp_to_uint_sat] in
  def : Rewrite<(op $x), (op (single $x))>, Provided<[(has_16_bits $x)]>;
foreach op = [fp_to_sint, fp_to_uint] in def : ByLibrary<(op $x)>;

def : Widening<(fp_to_sint_sat $x),
               (saturate (native (fp_to_sint_sat $x)), (low_bits (sub (width_of $result), 1)))>;
def : Widening<(fp_to_uint_sat $x),
               (trunc_nuw (umin (native (fp_to_uint_sat $x)), (low_bits (width_of $result))))>;

defvar unsigned_range = (two_to_any (width_of $result), $x);
defvar signed_range = (two_to_any (sub (width_of $result), 1), $x);
def : Rewrite<(fp_to_uint_sat $x),
              (select (setogt $x, 0),
                      (select (setoge $x, unsigned_range), -1, (fp_to_uint $x)), 0)>;
def : Rewrite<(fp_to_sint_sat $x),
              (select (setuo $x, $x), 0,
                      (select (setole $x, (fneg signed_range)), (not (srl -1, 1)),
                              (select (setoge $x, signed_range), (srl -1, 1), (fp_to_sint $x))))>;

// With integer operations alone, the significand moves to the binary point.
defvar significand = (or (and (bitconvert $x), (low_bits (fraction_bits $x))), (hidden_bit $x));
defvar to_left = (sub (i32 (zext (srl (magnitude_of $x), (fraction_bits $x)))),
                      (add (bias $x), (fraction_bits $x)));
defvar whole_part =
    (select (setlt to_left, 0),
            (zext (srl significand, (zext (umin (ineg to_left), (sub (width_of $x), 1))))),
            (shl (zext significand), (zext to_left)));
def : Rewrite<(fp_to_uint $x), whole_part>;
def : Rewrite<(fp_to_sint $x), (negate_if whole_part, (sext (sign_mask (bitconvert $x))))>;

// The 16-bit formats, on targets that only store them.
def : Rewrite<(f32 (fpextend bf16:$x)), (bitconvert (shl (zext (bitconvert $x)), 16))>;
defvar nearest_even =
    (srl (add (add (bitconvert $x), (and (srl (bitconvert $x), 16), 1)), 0x7fff), 16);
def : Rewrite<(bf16 (fpround f32:$x)),
              (bitconvert (trunc (select (setuo $x, $x), 0x7fc0, nearest_even)))>;

def : Rewrite<(f32 (fpextend f16:$x)), (native (f16_to_fp (bitconvert $x)))>;
def : Widening<(f32 (fpextend f16:$x)), (native (f16_to_fp (anyext (bitconvert $x))))>;
def : Rewrite<(f16 (fpround f32:$x)), (bitconvert (native (fp_to_f16 $x)))>;
def : Widening<(f16 (fpround f32:$x)), (bitconvert (trunc_nuw (native (fp_to_f16 $x))))>;

foreach op = [fpextend, fpround] in def : ByLibrary<(op $x)>;

// The wider formats go to and from them by way of single.
def : Rewrite<(fpextend $x), (fpextend (single $x))>,
      Provided<[(has_16_bits $x), (setugt (i32 (width_of $result)), 32)]>;
def : Rewrite<(fpround f64:$x),
              (fpround (round_to_odd (f32 (fpround $x)),
                                     (fsub $x, (fpextend (f32 (fpround $x))))))>,
      Provided<[(has_16_bits $result)]>;
