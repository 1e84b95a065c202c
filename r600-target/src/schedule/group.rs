//! An instruction group as it fills: its slots, literals, constants and register ports.
//!
//! Registers are not allocated yet, and need not be: two live variables of one channel are
//! always in different registers.

use crate::code::{Channel, Code, Kind, Mask, Op, Place, Slot, Unit, Var, Window};

/// The cycle in which each source is read, by bank swizzle.
const VECTOR_CYCLES: [[u8; 3]; 6] =
    [[0, 1, 2], [0, 2, 1], [1, 2, 0], [1, 0, 2], [2, 0, 1], [2, 1, 0]];
const TRANS_CYCLES: [[u8; 3]; 4] = [[2, 1, 0], [1, 2, 2], [2, 1, 2], [2, 2, 1]];

/// At most `N` distinct things.
#[derive(Clone, Copy)]
pub struct Few<T, const N: usize>([Option<T>; N]);

impl<T: Copy, const N: usize> Default for Few<T, N> {
    fn default() -> Self {
        Self([None; N])
    }
}

impl<T: Copy + PartialEq, const N: usize> Few<T, N> {
    /// Returns the item's position, if it is there or there is room for it.
    #[inline]
    pub fn insert(&mut self, item: T) -> Option<usize> {
        self.0.iter_mut().position(|held| *held.get_or_insert(item) == item)
    }

    pub fn iter(&self) -> impl Iterator<Item = T> {
        self.0.iter().map_while(|&held| held)
    }
}

pub type Literals = Few<Place, 4>;
pub type Windows = Few<Window, 2>;

/// What a source asks of the register file.
#[derive(Clone, Copy, PartialEq)]
enum Read {
    Nothing,
    /// PV or PS: no port, but not in a cycle that trans spends on a constant.
    Forwarded,
    /// A variable, by a number that is never 0.
    Port(Channel, u32),
}

/// By cycle and channel, the variable that is read, or 0.
#[derive(Clone, Copy, Default)]
struct Ports([[u32; 4]; 3]);

impl Ports {
    /// Takes the ports under the first bank swizzle that fits.
    #[inline]
    fn take(&mut self, reads: &[Read; 3], swizzles: &[[u8; 3]], first_cycle: u8) -> Option<u8> {
        let fits = |cycles: &[u8; 3]| {
            let mut ports = *self;
            let all_fit = (0..3).all(|source| match (reads[source], cycles[source]) {
                (Read::Nothing, _) => true,
                (Read::Forwarded, cycle) => cycle >= first_cycle,
                (Read::Port(channel, var), cycle) => {
                    let holder =
                        std::mem::replace(&mut ports.0[usize::from(cycle)][channel as usize], var);
                    cycle >= first_cycle && (holder == 0 || holder == var)
                }
            });
            if all_fit {
                *self = ports;
            }
            all_fit
        };
        swizzles.iter().position(fits).map(|swizzle| swizzle as u8)
    }
}

#[derive(Clone, Copy, Default)]
pub struct Member {
    pub op: u32,
    /// `None` leaves the choice until the group is complete.
    pub channel: Option<Channel>,
}

#[derive(Default)]
pub struct Group {
    vector: [Member; 4],
    vector_count: usize,
    pub trans: Option<Member>,
    /// The slots of the vector members that have a channel.
    pub taken: Mask,
    pub literals: Literals,
    /// The clause's, with those that this group adds.
    pub windows: Windows,
    halves: Few<(u8, u16), 2>,
    ports: Ports,
    /// An LDS operation shares a group with no trans instruction, and no pop of its queue.
    has_lds: bool,
    pops_queue: bool,
    /// Whether all that its vector slots do is to compute.
    pub is_plain: bool,
    pub has_barrier: bool,
}

impl Group {
    pub fn new(windows: Windows) -> Self {
        Self { windows, is_plain: true, ..Self::default() }
    }

    pub fn vector(&self) -> &[Member] {
        &self.vector[..self.vector_count]
    }

    pub fn len(&self) -> usize {
        self.vector_count + usize::from(self.trans.is_some())
    }

    /// Adds the operation if the hardware allows it, and sets its bank swizzle and which of its
    /// sources are forwarded. `forwarded` tells which variables the previous group left in PV or PS.
    #[inline]
    pub fn admit(
        &mut self,
        code: &mut Code,
        at: u32,
        forwarded: impl Fn(Var) -> Option<Slot>,
    ) -> Option<()> {
        let op = &code.ops[at as usize];
        let (unit, channel) = demands(code, op);
        let has_slot =
            self.vector_count < 4 && channel.is_none_or(|channel| !self.taken.has(channel));
        // An operation that could go anywhere gets trans only when its channel's slot is taken.
        let in_trans = unit == Unit::Trans || !has_slot;
        if in_trans && (unit == Unit::Vector || self.trans.is_some() || self.has_lds) {
            return None;
        }
        if op.accesses_lds() && (self.trans.is_some() || self.pops_queue) {
            return None;
        }

        let (mut literals, mut halves, mut windows) = (self.literals, self.halves, self.windows);
        let (mut reads, mut constants, mut pops_queue) = ([Read::Nothing; 3], 0, false);
        for (read, source) in reads.iter_mut().zip(&mut code.sources[op.sources()]) {
            match source.place {
                Place::Var(var) => {
                    // A refusal leaves this set, until the next try.
                    source.forwarded = forwarded(var);
                    *read = match source.forwarded {
                        Some(_) => Read::Forwarded,
                        None => Read::Port(code.homes[var].channel?, var.as_u32() + 1),
                    };
                }
                Place::Indexed(channel) => *read = Read::Port(channel, u32::MAX),
                Place::Queue => pops_queue = true,
                Place::Constant(constant) => {
                    constants += 1;
                    halves.insert(constant.half())?;
                    windows.insert(constant.window())?;
                }
                place @ (Place::Bits(_) | Place::Table(_)) => {
                    constants += 1;
                    if place.inline().is_none() {
                        literals.insert(place)?;
                    }
                }
            }
        }
        let bank_swizzle = match in_trans {
            true if constants > 2 => return None,
            true => self.ports.take(&reads, &TRANS_CYCLES, constants)?,
            false => {
                if reads[1] == reads[0] {
                    reads[1] = Read::Nothing;
                }
                self.ports.take(&reads, &VECTOR_CYCLES, 0)?
            }
        };

        (self.literals, self.halves, self.windows) = (literals, halves, windows);
        self.has_lds |= op.accesses_lds();
        self.pops_queue |= pops_queue;
        self.is_plain &= matches!(op.kind, Kind::Alu(_)) || in_trans;
        self.has_barrier |= op.kind == Kind::Barrier;
        code.ops[at as usize].bank_swizzle = bank_swizzle;
        let member = Member { op: at, channel };
        if in_trans {
            self.trans = Some(member);
        } else {
            if let Some(channel) = channel {
                self.taken.insert(channel);
            }
            self.vector[self.vector_count] = member;
            self.vector_count += 1;
        }
        Some(())
    }
}

fn demands(code: &Code, op: &Op) -> (Unit, Option<Channel>) {
    match op.kind {
        Kind::Alu(unit) => (unit, op.results.first().and_then(|var| code.homes[var].channel)),
        Kind::Slotted(channel) => (Unit::Vector, Some(channel)),
        Kind::Branch => (Unit::Any, Some(Channel::X)),
        _ => (Unit::Vector, Some(Channel::X)),
    }
}
