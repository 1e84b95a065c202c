//! Sections, whose contents are bytes with stretches of unknown length among them.

use std::ops::{Index, IndexMut};

use object::elf;
use rustc_hash::FxHashMap;

use super::branches::Branch;
use crate::error::{Fault, Offset, Outcome, quoted};
use crate::instruction::ExpressionId;

/// The most bytes of an object's sections, leaving out those that only reserve room.
pub const MAX_BYTES: u64 = 1 << 30;
const MAX_SECTIONS: usize = 1 << 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct SectionId(pub u32);

/// A place in a section, which keeps its meaning as the stretches before it change.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Position {
    pub section: SectionId,
    /// How many of the section's known bytes come before it.
    pub offset: u32,
    /// How many of its stretches do.
    pub stretches: u32,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header {
    pub name: Vec<u8>,
    pub sh_type: u32,
    pub flags: u32,
    pub entry_size: u64,
    /// The name of its COMDAT group.
    pub group: Option<Vec<u8>>,
    /// It tells apart sections that are otherwise the same.
    pub unique: Option<u64>,
}

pub struct Section {
    pub header: Header,
    pub alignment: u64,
    pub bytes: Vec<u8>,
    pub stretches: Vec<Placed>,
    fills: Vec<Filled>,
    /// Where each instruction of known length starts, and that length, if a listing is wanted.
    pub instructions: Vec<(Position, u8)>,
}

/// A stretch whose length is known from the start.
struct Filled {
    /// How many stretches come before it.
    stretches: u32,
    /// Its size, and that of all such stretches before it.
    total: u64,
}

/// A stretch, and where it stands.
pub struct Placed {
    pub stretch: Stretch,
    /// How many of the section's known bytes come before it.
    pub offset: u32,
    pub size: u64,
    pub at: Offset,
}

pub enum Stretch {
    Align {
        bytes: u64,
        fill: Option<u8>,
        most: u64,
    },
    /// Its length is known, but may be too great to hold before it is checked.
    Fill {
        count: u64,
        pattern: Box<[u8]>,
    },
    Leb128 {
        expression: ExpressionId,
        is_signed: bool,
    },
    Branch(Branch),
}

/// What tells one section from another.
#[derive(PartialEq, Eq, Hash)]
struct Identity {
    name: Vec<u8>,
    group: Option<Vec<u8>>,
    unique: Option<u64>,
}

pub struct Sections {
    all: Vec<Section>,
    by_identity: FxHashMap<Identity, SectionId>,
    pub current: SectionId,
}

impl Header {
    /// What ELF's conventions give a section of this name.
    pub fn usual(name: &[u8]) -> Self {
        const DATA: u32 = elf::SHF_ALLOC | elf::SHF_WRITE;
        const CODE: u32 = elf::SHF_ALLOC | elf::SHF_EXECINSTR;
        const USUAL: [(&str, u32, u32); 15] = [
            (".text", elf::SHT_PROGBITS, CODE),
            (".init", elf::SHT_PROGBITS, CODE),
            (".fini", elf::SHT_PROGBITS, CODE),
            (".rodata", elf::SHT_PROGBITS, elf::SHF_ALLOC),
            (".srodata", elf::SHT_PROGBITS, elf::SHF_ALLOC),
            (".eh_frame", elf::SHT_PROGBITS, elf::SHF_ALLOC),
            (".data", elf::SHT_PROGBITS, DATA),
            (".sdata", elf::SHT_PROGBITS, DATA),
            (".bss", elf::SHT_NOBITS, DATA),
            (".sbss", elf::SHT_NOBITS, DATA),
            (".tdata", elf::SHT_PROGBITS, DATA | elf::SHF_TLS),
            (".tbss", elf::SHT_NOBITS, DATA | elf::SHF_TLS),
            (".init_array", elf::SHT_INIT_ARRAY, DATA),
            (".fini_array", elf::SHT_FINI_ARRAY, DATA),
            (".preinit_array", elf::SHT_PREINIT_ARRAY, DATA),
        ];
        let is_of = |family: &str| {
            name.strip_prefix(family.as_bytes()).is_some_and(|rest| matches!(rest, [] | [b'.', ..]))
        };
        let (sh_type, flags) = match USUAL.iter().find(|(family, ..)| is_of(family)) {
            Some(&(_, sh_type, flags)) => (sh_type, flags),
            None if is_of(".note") => (elf::SHT_NOTE, 0),
            None => (elf::SHT_PROGBITS, 0),
        };
        Self { name: name.to_vec(), sh_type, flags, entry_size: 0, group: None, unique: None }
    }

    pub fn is_code(&self) -> bool {
        self.flags & elf::SHF_EXECINSTR != 0
    }

    /// Whether it only reserves room.
    pub fn is_virtual(&self) -> bool {
        self.sh_type == elf::SHT_NOBITS
    }
}

impl Sections {
    pub fn new() -> Self {
        let mut sections =
            Self { all: Vec::new(), by_identity: FxHashMap::default(), current: SectionId(0) };
        sections.open(Header::usual(b".text"), Offset(0)).expect("there is room for one");
        sections
    }

    /// The section with this header's name and group. The header counts only if that is new.
    pub fn open(&mut self, header: Header, at: Offset) -> Outcome<SectionId> {
        let identity = Identity {
            name: header.name.clone(),
            group: header.group.clone(),
            unique: header.unique,
        };
        let next = SectionId(self.all.len() as u32);
        if self.all.len() == MAX_SECTIONS && !self.by_identity.contains_key(&identity) {
            return Err(Fault::new(at, format!("there are more than {MAX_SECTIONS} sections")));
        }
        let id = *self.by_identity.entry(identity).or_insert(next);
        if id == next {
            let (bytes, stretches, fills, instructions) = Default::default();
            self.all.push(Section { header, alignment: 1, bytes, stretches, fills, instructions });
        }
        Ok(id)
    }

    pub fn ids(&self) -> impl Iterator<Item = SectionId> + use<> {
        (0..self.all.len() as u32).map(SectionId)
    }

    #[inline]
    pub fn here(&self) -> Position {
        let Section { bytes, stretches, .. } = &self[self.current];
        Position {
            section: self.current,
            offset: bytes.len() as u32,
            stretches: stretches.len() as u32,
        }
    }

    #[inline]
    pub fn current_mut(&mut self) -> &mut Section {
        &mut self.all[self.current.0 as usize]
    }

    /// Fails unless the current section holds bytes.
    #[inline]
    pub fn require_bytes(&self, at: Offset) -> Outcome {
        let Section { header, bytes, .. } = &self[self.current];
        if header.is_virtual() {
            return Err(Fault::new(
                at,
                format!("the section {} can hold only zeros", quoted(&header.name)),
            ));
        }
        if bytes.len() as u64 > MAX_BYTES { Err(too_large(at)) } else { Ok(()) }
    }

    pub fn append(&mut self, bytes: &[u8], at: Offset) -> Outcome {
        if bytes.iter().any(|&byte| byte != 0) || self[self.current].bytes.len() as u64 > MAX_BYTES
        {
            self.require_bytes(at)?;
        }
        self.current_mut().bytes.extend_from_slice(bytes);
        Ok(())
    }

    pub fn raise_alignment(&mut self, bytes: u64) {
        let section = self.current_mut();
        section.alignment = section.alignment.max(bytes);
    }

    #[inline]
    pub fn branch(&mut self, branch: Branch, size: usize, at: Offset) {
        let Section { stretches, bytes, .. } = self.current_mut();
        stretches.push(Placed {
            stretch: Stretch::Branch(branch),
            offset: bytes.len() as u32,
            size: size as u64,
            at,
        });
    }

    pub fn stretch(&mut self, stretch: Stretch, at: Offset) -> Outcome {
        const SHORT: u64 = 64;
        let size = match &stretch {
            Stretch::Fill { count, pattern } => match count.checked_mul(pattern.len() as u64) {
                // A few bytes take less room than a stretch.
                Some(..=SHORT) => {
                    return self.append(&pattern.repeat((*count).min(SHORT) as usize), at);
                }
                size => size.ok_or_else(|| too_large(at))?,
            },
            Stretch::Align { .. } | Stretch::Leb128 { .. } => 0,
            Stretch::Branch(_) => unreachable!("a branch is added with its size"),
        };
        let section = self.current_mut();
        if let Stretch::Fill { .. } = stretch {
            let before = section.fills.last().map_or(0, |last| last.total);
            let total = before.checked_add(size).ok_or_else(|| too_large(at))?;
            section.fills.push(Filled { stretches: section.stretches.len() as u32, total });
        }
        section.stretches.push(Placed { stretch, offset: section.bytes.len() as u32, size, at });
        Ok(())
    }

    /// How far apart two positions of one section are, unless the layout can change that.
    pub fn known_distance(&self, to: Position, from: Position) -> Option<i64> {
        let fills = &self[to.section].fills;
        let [(open_to, to), (open_from, from)] = [to, from].map(|position| {
            let count = fills.partition_point(|fill| fill.stretches < position.stretches);
            let filled = fills[..count].last().map_or(0, |last| last.total);
            (position.stretches - count as u32, filled.wrapping_add(position.offset.into()))
        });
        (open_to == open_from).then(|| to.wrapping_sub(from).cast_signed())
    }
}

pub fn too_large(at: Offset) -> Fault {
    Fault::new(at, format!("the object would pass the limit of {} MiB", MAX_BYTES >> 20))
}

impl Index<SectionId> for Sections {
    type Output = Section;

    #[inline]
    fn index(&self, id: SectionId) -> &Section {
        &self.all[id.0 as usize]
    }
}

impl IndexMut<SectionId> for Sections {
    fn index_mut(&mut self, id: SectionId) -> &mut Section {
        &mut self.all[id.0 as usize]
    }
}

/// Where everything is.
pub struct Layout {
    /// For each section, the size of its first stretches: of none, of one, and so on.
    pub shifts: Vec<Vec<u64>>,
}

impl Layout {
    /// How far a position is from the start of its section.
    #[inline]
    pub fn address(&self, position: Position) -> u64 {
        self.shifts[position.section.0 as usize][position.stretches as usize]
            + u64::from(position.offset)
    }
}
