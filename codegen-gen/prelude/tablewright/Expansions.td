// How the engine makes an operation that no rule selects. No description includes this file: the
// engine's tables are generated from it, and `check` reads it. Rewrites.td explains the language.
//
// An operation's rewrites are tried in the order of these files. After them comes its `Meaning`.

include "tablewright/Target.td"
include "tablewright/Rewrites.td"
include "tablewright/cpu/Operations.td"

// An expansion that needs a loop, at compile time or at run time, is a function of the engine. It
// needs no more than these operations, on any types. If it declines, the next rewrite is tried.
class Routine<dag from, string function, list<SDNode> needs> : Rewrite<from, (ops)> {
  string Function = function;
  list<SDNode> Needs = needs;
}

// The operation as a call, if the target is a Cpu and its library has a function for these types.
class ByLibrary<dag from> : Routine<from, "library", []>;

// What the engine's Rust does away with as it takes values apart, so that no pattern meets it.
class TakenApart<dag from> : Simplification<from, (ops)>;

// The rest of this file is what several of the others use. A `defvar` in one of those is for that
// file alone, and speaks of the names on the left sides of the rewrites that follow it.

defvar divisions = [udiv, urem, sdiv, srem];

// On a left side: an integer $x that is too wide for a register, and its halves. Likewise $y.
defvar x_in_halves = (build_pair:$x $x_low, $x_high);
defvar y_in_halves = (build_pair:$y $y_low, $y_high);

// Zero or all ones, as $x is not negative or is.
def sign_mask : OutPatFrag<(ops $x), (sra $x, (sub $width, 1))>;
// -$x if $sign is all ones, and $x if it is zero.
def negate_if : OutPatFrag<(ops $x, $sign), (sub (xor $x, $sign), $sign)>;
// A mask of this many low bits, which are fewer than all.
def low_bits : OutPatFrag<(ops $count), (sub (shl 1, $count), 1)>;
// The wider type's $exact, cut to a signed type whose greatest value is $most.
def saturate
    : OutPatFrag<(ops $exact, $most), (trunc_nsw (smax (smin $exact, $most), (not $most)))>;
// How many more bits than $x the type of its place has.
defvar spare = (sub $width, (width_of $x));
// How far a funnel shift moves its operands.
def funnel_amount : OutPatFrag<(ops $by), (urem $by, $width)>;

// The bits of a float but for its sign.
def magnitude_of : OutPatFrag<(ops $x), (and (bitconvert $x), (srl -1, 1))>;
// The bit above the fraction, which is also the least normal number.
def hidden_bit : OutPatFrag<(ops $x), (shl 1, (fraction_bits $x))>;
def infinity_bits : OutPatFrag<(ops $x), (and (srl -1, 1), (ineg (hidden_bit $x)))>;
def single : OutPatFrag<(ops $x), (f32 (fpextend $x))>;
def has_16_bits : OutPatFrag<(ops $x), (seteq (width_of $x), 16)>;

// This moves an inexact result to its odd neighbour on the side of the true value, which is
// $rounded + $error. Rounding that to a narrower format is as good as rounding once.
def round_to_odd
    : OutPatFrag<(ops $rounded, $error),
                 (select (setone $error, 0),
                         (bitconvert (or (sub (bitconvert $rounded),
                                              (zext (xor (setolt $error, 0),
                                                         (setlt (bitconvert $rounded), 0)))), 1)),
                         $rounded)>;

include "tablewright/expansions/Simplifications.td"
include "tablewright/expansions/Widths.td"
include "tablewright/expansions/Integers.td"
include "tablewright/expansions/Conversions.td"
include "tablewright/expansions/Floats.td"
include "tablewright/expansions/Comparisons.td"
