// How operands are written and encoded. The encoder, the decoder, the parser and the fixups all
// follow what is said here.
//
// An instruction's `bits<N> Inst` takes an operand from the field of the same name. For a register,
// that field is the low bits of its `HWEncoding`. For an `ImmRange`, it is the number in steps. Any
// other `Operand` takes the numbers that fit the field, which are signed only if it is `PcRelative`.

// The field holds these bits of the number, from its own highest down: "12|10:5|4:1|11".
class Scattered<string order> { string BitOrder = order; }

// The number is the distance in bytes from the instruction's start, or from this far past that.
// A label may stand in its place.
class PcRelative<int bias = 0> { int PcBias = bias; }

// An address may stand in its place, with the modifier of one of these.
class Relocated<list<Relocation> relocations> { list<Relocation> Relocations = relocations; }

class InHexadecimal { bit IsHexadecimal = true; }

// A word that stands for a number.
class Spelling<string text, int number> {
  string Text = text;
  int Number = number;
}

// These numbers may be written as words. Where one has several, the first is printed.
class Spelled<list<Spelling> spellings> {
  list<Spelling> Spellings = spellings;
  // There are no other numbers.
  bit IsAlwaysSpelled = false;
}

// One of some words, which stand for 0, 1 and so on. `?` leaves a number out, and a word may be empty.
class OneOf<ValueType type, list<string> words>
    : Operand<type>,
      Spelled<!foreach(number, !filter(number, !range(words), !initialized(words[number])),
                       Spelling<words[number], number>)> {
  let IsAlwaysSpelled = true;
}

// An operand that a target fills in as it prints, with `Printer::with_operands`. Selected code goes
// without the last operands of an instruction if they are of this class and have their defaults.
// A `Cpu` prints selected code as it is, and so keeps them.
class FilledLater<int usual> {
  dag DefaultOps = (ops usual);
  int Usual = usual;
}

// The number is read and written by a Rust constant of this name, which implements `Notation`.
class InNotation<string name> { string Notation = name; }

// An operand of a pseudo-instruction that takes an address, and no number.
class AddressOperand<ValueType type> : Operand<type>;

// For a RegisterOperand: the registers that the assembler takes, if they are not those of its class.
class EncodedAs<RegisterClass registers> { RegisterClass EncodedClass = registers; }
