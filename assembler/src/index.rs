//! Finds the mnemonics and the registers of an instruction set by name.

use smallvec::SmallVec;

use crate::instruction::{Opcode, Register};
use crate::tables::{Alias, Kind, Needs, Piece, Tables};
use crate::words::{Words, first_word, is_word};

/// One way to write an instruction.
#[derive(Clone, Copy)]
pub struct Spelling {
    pub text: &'static [Piece],
    /// What is written before the first operand.
    opening: &'static str,
    /// What each operand of the text takes.
    pub kinds: &'static [&'static Kind],
    pub needs: &'static Needs,
    pub means: Means,
}

#[derive(Clone, Copy)]
pub enum Means {
    Instruction(Opcode),
    Alias(&'static Alias),
}

pub struct Index {
    /// By their first word in lower case, in the order that they are tried.
    by_mnemonic: Words<Vec<Spelling>>,
    /// Those whose first word an operand may go on with, or stand in the place of.
    pub open_ended: Vec<Spelling>,
    registers: Words<SmallVec<[Register; 2]>>,
    has_dotted_mnemonics: bool,
    longest_register: usize,
    /// Whether each byte is in the name of some register, and whether it is the last of one.
    in_a_register: [bool; 256],
    ends_a_register: [bool; 256],
    /// In bytes.
    pub shortest_instruction: usize,
    /// The greatest power of two that divides the size of every instruction.
    pub code_alignment: u64,
}

impl Spelling {
    fn new(tables: &Tables, means: Means) -> Self {
        let (text, kinds, needs) = match means {
            Means::Instruction(opcode) => {
                let info = tables.instruction(opcode);
                (info.text, info.kinds, info.needs)
            }
            Means::Alias(alias) => {
                (alias.text.get(tables), alias.variables.get(tables), &alias.needs)
            }
        };
        let opening =
            if let [Piece::Text(text), ..] = text { text.get(tables).trim_start() } else { "" };
        Self { text, opening, kinds, needs, means }
    }

    pub fn may_start_with(&self, byte: u8) -> bool {
        self.opening.bytes().next().is_none_or(|first| first.eq_ignore_ascii_case(&byte))
    }

    pub fn mnemonic(&self) -> &'static str {
        &self.opening[..first_word(self.opening.as_bytes()).len()]
    }
}

impl Index {
    pub fn new(tables: &'static Tables) -> Self {
        let sizes =
            tables.instructions.iter().filter_map(|info| Some(info.encoding.as_ref()?.size));
        let mut index = Self {
            by_mnemonic: Words::default(),
            open_ended: Vec::new(),
            registers: Words::default(),
            has_dotted_mnemonics: false,
            longest_register: 0,
            in_a_register: [false; 256],
            ends_a_register: [false; 256],
            shortest_instruction: sizes.clone().min().unwrap_or(1).into(),
            code_alignment: 1 << sizes.map(u8::trailing_zeros).min().unwrap_or(0),
        };
        let instructions = |is_encoded: bool| {
            let all = tables.all_instructions().filter(|(_, info)| !info.text.is_empty());
            all.filter(move |(_, info)| info.encoding.is_some() == is_encoded)
                .map(|(opcode, _)| Means::Instruction(opcode))
        };
        let aliases = tables.aliases.iter().map(Means::Alias);
        // A pseudo-instruction often takes any expression, so it comes last.
        instructions(true)
            .chain(aliases)
            .chain(instructions(false))
            .for_each(|means| index.add(Spelling::new(tables, means)));
        for (number, info) in (0..).zip(tables.registers) {
            let names = [&info.name].into_iter().chain(info.other_names.get(tables));
            for name in names.map(|name| name.get(tables).as_bytes()) {
                let Some(&last) = name.last() else { continue };
                index.registers.entry(name).push(Register(number));
                name.iter().for_each(|&byte| index.in_a_register[usize::from(byte)] = true);
                index.longest_register = index.longest_register.max(name.len());
                index.ends_a_register[usize::from(last)] = true;
            }
        }
        index
    }

    fn add(&mut self, spelling: Spelling) {
        let mnemonic = spelling.mnemonic();
        self.has_dotted_mnemonics |= mnemonic.starts_with('.');
        if !mnemonic.is_empty() {
            self.by_mnemonic.entry(&mnemonic.as_bytes().to_ascii_lowercase()).push(spelling);
        }
        if mnemonic.is_empty() || mnemonic == spelling.opening && spelling.text.len() > 1 {
            self.open_ended.push(spelling);
        }
    }

    /// Those of the mnemonic that a statement starts with.
    #[inline]
    pub fn spellings(&self, statement: &[u8]) -> &[Spelling] {
        let word = first_word(statement);
        let found = self.by_mnemonic.get(statement, word.len());
        let found = found.or_else(|| {
            let has_capitals = word.iter().any(u8::is_ascii_uppercase);
            has_capitals.then(|| self.by_mnemonic.get(&word.to_ascii_lowercase(), word.len()))?
        });
        found.map_or(&[], Vec::as_slice)
    }

    /// Whether a statement that starts with a dot is an instruction, and no directive.
    #[inline]
    pub fn is_dotted_mnemonic(&self, statement: &[u8]) -> bool {
        self.has_dotted_mnemonics && !self.spellings(statement).is_empty()
    }

    pub fn mnemonics(&self) -> impl Iterator<Item = &'static str> {
        self.by_mnemonic.values().map(|spellings| spellings[0].mnemonic())
    }

    /// The wanted register with the longest name that `text` starts with, and that name's length.
    #[inline]
    pub fn register(
        &self,
        text: &[u8],
        is_wanted: impl Fn(Register) -> bool,
    ) -> Option<(Register, usize)> {
        let fitting = text.iter().take(self.longest_register);
        let longest = fitting.take_while(|&&byte| self.in_a_register[usize::from(byte)]).count();
        (1..=longest).rev().find_map(|length| {
            let last = text[length - 1];
            let goes_on = is_word(last) && text.get(length).is_some_and(|&next| is_word(next));
            if goes_on || !self.ends_a_register[usize::from(last)] {
                return None;
            }
            let named = self.registers.get(text, length)?;
            named.iter().find(|&&register| is_wanted(register)).map(|&register| (register, length))
        })
    }

    pub fn is_register(&self, name: &[u8]) -> bool {
        self.registers.get(name, name.len()).is_some()
    }
}
