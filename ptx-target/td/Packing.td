// Halves and bytes go from word to word in one step, where shifts and masks would take several.

def low_half : PatFrag<(ops node:$a), (i16 (trunc (i32 node:$a)))>;
def high_half : PatFrag<(ops node:$a), (low_half (srl node:$a, (i32 16)))>;

def : Pat<(f32 (fpextend (bf16 (bitconvert (low_half i32:$a))))), (FROMBITSf32 (SHLi32 $a, 16))>;
def : Pat<(f32 (fpextend (bf16 (bitconvert (high_half i32:$a))))),
          (FROMBITSf32 (ANDi32 $a, 0xffff0000))>;

def low_byte : PatFrag<(ops node:$a), (i32 (zext (i16 (and node:$a, 255))))>;
def two_bytes : OutPatFrag<(ops node:$a, node:$b),
                           (PRMTi32 (CVTu32u16 node:$a), (CVTu32u16 node:$b), 0x3340)>;

let Predicates = [HasSM20] in {
  foreach first = [0, 1] in
  foreach second = [0, 1] in {
    defvar halves = [low_half, high_half];
    defvar selector = !add(0x5410, !mul(first, 0x22), !mul(second, 0x2200));
    defvar low = !dag(halves[first], [i32], ["a"]);
    defvar high = !dag(halves[second], [i32], ["b"]);
    def : Pat<(i32 (build_pair low, high)), (PRMTi32 $a, $b, selector)>;
    foreach pair = [v2f16, v2bf16] in {
      defvar lane = pair.ElementType;
      def : Pat<(pair (build_vector (lane (bitconvert low)), (lane (bitconvert high)))),
                (PRMTi32 $a, $b, selector)>;
    }
  }

  def : Pat<(or (or (or (low_byte i16:$a), (shl (low_byte i16:$b), (i32 8))),
                    (shl (low_byte i16:$c), (i32 16))),
                (shl (i32 (zext i16:$d)), (i32 24))),
            (PRMTi32 (two_bytes $a, $b), (two_bytes $c, $d), 0x5410)>;
}

// Byte `index` of the word $a, as the 16-bit register that holds it extended.
class ByteOfWord<int index, bit isSigned> {
  defvar word = !if(!eq(index, 0), (i32 $a), (srl i32:$a, (i32 !mul(8, index))));
  defvar raw = (low_half word);
  dag Value = !cond(isSigned : (sext_inreg raw, i8), !eq(index, 3) : raw, true : (and raw, 255));

  // Selectors for `prmt` with a second word of zero. A digit picks the byte, its sign or a zero.
  defvar fill = !if(isSigned, !add(8, index), 4);
  int AsHalf = !add(index, !mul(0x10, fill));
  int AsWord = !add(AsHalf, !mul(0x1100, fill));
}

multiclass Unpack<string sign, SDNode extend, SDNode to_float> {
  defvar isSigned = !eq(sign, "s");
  defvar extract = !cast<Instruction>("BFE" # sign # 32);
  defvar widen = !cast<Instruction>("CVT" # sign # 64 # sign # 32);

  // A shift alone extends the top byte with zeros.
  foreach index = !if(isSigned, [1, 2, 3], [1, 2]) in {
    defvar byte = ByteOfWord<index, isSigned>;
    defvar extended = (PRMTi32 $a, 0, byte.AsWord);
    def : Pat<byte.Value, (LOWi32 extended)>;
    def : Pat<(i32 (extend byte.Value)), extended>;
    def : Pat<(i64 (extend byte.Value)), (widen extended)>;
    // ptxas makes `bfe` part of a conversion, but not `prmt`.
    foreach f = [F32, F16] in
      def : Pat<(f.VT (to_float byte.Value)),
                (!cast<Instruction>("CVT" # f.Name # sign # 32) (extract $a, !mul(8, index), 8))>;
  }

  foreach index = [0, 2] in {
    defvar low = ByteOfWord<index, isSigned>;
    defvar high = ByteOfWord<!add(index, 1), isSigned>;
    def : Pat<(i32 (build_pair low.Value, high.Value)),
              (PRMTi32 $a, 0, !add(low.AsHalf, !mul(0x100, high.AsHalf)))>;
  }
}

let Predicates = [HasSM20] in {
  defm : Unpack<"s", sext, sint_to_fp>;
  defm : Unpack<"u", zext, uint_to_fp>;
}

// ptxas sees through a shift to an unsigned high half, but not to a signed one.
def : Pat<(i32 (sext (high_half i32:$a))), (SHRs32 $a, 16)>;
def : Pat<(i64 (sext (high_half i32:$a))), (CVTs64s32 (SHRs32 $a, 16))>;
foreach f = [F32, F16] in
  def : Pat<(f.VT (sint_to_fp (high_half i32:$a))),
            (!cast<Instruction>("CVT" # f.Name # "s16") (HIGHi32 $a))>;
