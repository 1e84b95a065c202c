//! The constraint string of inline assembly, such as `=r,r,n,~{memory}`.

use smallvec::SmallVec;
use tablewright_ir::Type;

use crate::machine::Operand;
use crate::tables::cpu::Constraint;
use crate::tables::{ClassId, PhysReg, Tables};

/// The letters that ask for a constant.
const IMMEDIATE: [&str; 5] = ["i", "n", "s", "E", "F"];

pub(crate) struct Constraints<'a> {
    /// For each result.
    pub results: SmallVec<[Codes<'a>; 8]>,
    /// For each operand, which may be the address of an output.
    pub arguments: SmallVec<[Codes<'a>; 8]>,
    pub clobbers: SmallVec<[Codes<'a>; 8]>,
    /// What each `$n` of the text stands for.
    roles: SmallVec<[Role; 16]>,
}

/// A position among the results or the operands.
#[derive(Clone, Copy)]
pub(crate) enum Role {
    Result(usize),
    Argument(usize),
}

/// One constraint, such as `=&r`.
#[derive(Clone, Copy)]
pub(crate) struct Codes<'a>(pub &'a str);

impl<'a> Constraints<'a> {
    pub fn of(text: &'a str) -> Self {
        let (results, arguments, clobbers, roles) = Default::default();
        let mut all = Self { results, arguments, clobbers, roles };
        for codes in text.split(',').filter(|text| !text.is_empty()).map(Codes) {
            if codes.0.starts_with('~') {
                all.clobbers.push(codes);
            } else if codes.0.starts_with('=') && !codes.is_indirect() {
                all.roles.push(Role::Result(all.results.len()));
                all.results.push(codes);
            } else {
                all.roles.push(Role::Argument(all.arguments.len()));
                all.arguments.push(codes);
            }
        }
        all
    }

    pub fn role(&self, number: usize) -> Option<Role> {
        self.roles.get(number).copied()
    }

    /// The output that an input must share its place with.
    pub fn tie(&self, input: Codes<'_>) -> Option<Role> {
        self.role(input.0.split('|').next()?.parse().ok()?)
    }
}

impl<'a> Codes<'a> {
    /// Whether the operand is the address of the value.
    pub fn is_indirect(self) -> bool {
        self.0.trim_start_matches(['=', '&']).starts_with('*')
    }

    pub fn is_early_clobber(self) -> bool {
        self.0.starts_with("=&")
    }

    fn bare(self) -> &'a str {
        self.0.trim_start_matches(['=', '&', '%', '*', '~'])
    }

    /// All of it as one code, and then each of its letters.
    pub fn alternatives(self) -> impl Iterator<Item = &'a str> {
        let codes = self.bare();
        let letters = codes.split_inclusive(|_| true).filter(move |_| !codes.contains('{'));
        std::iter::once(codes.trim_start_matches('^')).chain(letters)
    }

    /// The description's records for its alternatives.
    fn declared(self, tables: &Tables) -> impl Iterator<Item = Constraint> {
        let known = tables.cpu.map_or(&[][..], |cpu| cpu.constraints);
        let find = |code| known.iter().find(|(letters, _)| *letters == code);
        self.alternatives().filter_map(find).map(|&(_, constraint)| constraint)
    }

    /// Whether some constants are written into the text as they stand.
    pub fn takes_constants(self, tables: &Tables) -> bool {
        self.takes_any_constant(tables)
            || self.declared(tables).any(|it| matches!(it, Constraint::Immediate(_)))
    }

    pub fn takes(self, tables: &Tables, constant: Operand) -> bool {
        let has_it = |constraint| matches!((constraint, constant), (Constraint::Immediate(range), Operand::Int(number)) if range.contains(number));
        !self.is_indirect()
            && (self.takes_any_constant(tables) || self.declared(tables).any(has_it))
    }

    fn takes_any_constant(self, tables: &Tables) -> bool {
        let is_anything = |code| code == "X" && tables.cpu.is_some();
        self.alternatives().any(|code| IMMEDIATE.contains(&code) || is_anything(code))
    }

    /// What is written before and after the register that has its address, if it is memory.
    pub fn memory(self, tables: &Tables) -> Option<[&'static str; 2]> {
        self.declared(tables).filter(|_| self.is_indirect()).find_map(|it| match it {
            Constraint::Memory { before, after } => Some([before, after]),
            _ => None,
        })
    }

    /// The register of a `Cpu` that it names in braces.
    pub fn register(self, tables: &Tables) -> Option<PhysReg> {
        let name = self.bare().strip_prefix('{')?.strip_suffix('}')?;
        let printed =
            (0..).zip(tables.registers).map(|(it, info)| (&tables[info.asm_name], PhysReg(it)));
        let mut all = tables.cpu?.other_names.iter().copied().chain(printed);
        all.find(|(known, _)| known.eq_ignore_ascii_case(name)).map(|(_, register)| register)
    }

    /// The same, if that is the scratch register or overlaps it. It keeps no value for long, so the
    /// operand gets another register, and is copied right beside the assembly.
    pub fn scratch_register(self, tables: &Tables) -> Option<PhysReg> {
        let scratch = tables.cpu?.scratch;
        self.register(tables).filter(|&register| tables.overlap(register, scratch))
    }

    /// The register that the operand has from selection on.
    pub fn fixed_register(self, tables: &Tables) -> Option<PhysReg> {
        self.register(tables).filter(|_| self.scratch_register(tables).is_none())
    }

    /// The class of a `Cpu`'s registers that it asks for a value of a legal type.
    pub fn class(self, tables: &Tables, ty: Type) -> Option<ClassId> {
        let holds = |&class: &ClassId| tables.class(class).types.contains(&ty);
        if let Some(register) = self.register(tables) {
            let all = (0..tables.classes.len()).map(|class| ClassId(class as u8));
            return all.filter(holds).find(|&it| tables.class(it).members.contains(&register));
        }
        let declared = self.declared(tables).find_map(|constraint| match constraint {
            Constraint::Register(classes) => classes.iter().copied().find(holds),
            _ => None,
        });
        let is_general = |code| code == "X" || code == "r" && ty.is_int();
        declared.or_else(|| tables.class_of(ty).filter(|_| self.alternatives().any(is_general)))
    }
}
