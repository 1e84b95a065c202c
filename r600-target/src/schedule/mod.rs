//! List scheduling: packs operations into groups, and groups and fetches into clauses.
//!
//! A variable's channel decides its writer's slot, so channels are chosen here. Regions have a
//! bounded length and each group tries a bounded number of candidates, which keeps the cost linear.

mod bundles;
mod graph;
mod group;
mod usage;

use std::ops::Range;

use crate::code::{Channel, Code, Kind, Mask, Slot};
pub use bundles::{Clause, Schedule};
use graph::{Graph, Moment, Urgency};
use group::Group;
pub use group::{Literals, Windows};
use usage::Usage;

const LONGEST_REGION: usize = 2048;
/// How many candidates may fail to fit before a group is called complete.
const MOST_MISFITS: usize = 10;
const MOST_FETCHES: usize = 16;
const CLAUSE_WORDS: u32 = 128;
/// Five instructions and two pairs of literals.
const GROUP_WORDS: u32 = 7;

/// How far the schedule may stray from the order of the code, which needs few registers.
#[derive(Clone, Copy)]
pub struct Appetite {
    /// Above this many live variables, the order of the code decides.
    live: u32,
    /// How far past the oldest candidate a group may then reach.
    lookahead: u32,
}

impl Appetite {
    pub const EAGER: Self = Self { live: 64, lookahead: 96 };
    pub const CAUTIOUS: Self = Self { live: 0, lookahead: 16 };
    pub const IN_ORDER: Self = Self { live: 0, lookahead: 0 };
}

/// An operation and its urgency, as one number. The best is the greatest.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
struct Candidate(u64);

impl Candidate {
    fn new(Urgency { clauses, groups }: Urgency, at: u32) -> Self {
        Self(u64::from(clauses) << 48 | u64::from(groups) << 32 | u64::from(!at))
    }

    fn clauses(self) -> u16 {
        (self.0 >> 48) as u16
    }

    fn at(self) -> u32 {
        !self.0 as u32
    }
}

#[derive(Default)]
pub struct Scheduler {
    pub schedule: Schedule,
    graph: Graph,
    usage: Usage,
    /// Whether too much is live, so that candidates are ranked by position alone.
    is_crowded: bool,
    /// The ALU operations that can issue, sorted.
    ready: Vec<Candidate>,
    /// The fetches and writes that can issue, the oldest last.
    ready_memory: Vec<u32>,
    /// Operations that became ready while a group or fetch clause was filling.
    released: Vec<u32>,
    /// What must open the next group.
    follower: Option<u32>,
    in_alu_clause: bool,
    unscheduled: usize,
}

impl Scheduler {
    pub fn run(&mut self, code: &mut Code, appetite: Appetite) {
        self.schedule.clear();
        self.graph.reset(code);
        self.usage.reset(code);
        self.in_alu_clause = false;
        let mut start = 0;
        while let Some(op) = code.ops.get(start) {
            if matches!(op.kind, Kind::Marker(_)) {
                self.open_clause();
                self.schedule.push([start as u32]);
                start += 1;
                continue;
            }
            let straight =
                code.ops[start..].iter().take_while(|op| !matches!(op.kind, Kind::Marker(_)));
            let mut end = start + straight.take(LONGEST_REGION).count();
            end += usize::from(code.ops[end - 1].kind == Kind::Leader);
            self.region(code, start as u32..end as u32, appetite);
            start = end;
        }
    }

    fn region(&mut self, code: &mut Code, region: Range<u32>, appetite: Appetite) {
        self.graph.build(code, region.clone());
        // The mask changes only when its clause ends, so a branch goes in the last group.
        let mut branch =
            Some(region.end - 1).filter(|&last| code.ops[last as usize].kind == Kind::Branch);
        self.unscheduled = region.len() - usize::from(branch.is_some());
        for at in region.clone() {
            if self.graph[at].waits_for == 0 && !self.graph[at].follows_leader {
                self.released.push(at);
            }
        }
        while self.unscheduled > 0 || branch.is_some() {
            self.rank_candidates(code, appetite);
            if self.follower.is_none() && self.memory_comes_first() {
                self.issue_memory(code, appetite);
            } else {
                self.issue_group(code, &mut branch, appetite);
            }
        }
        self.released.clear();
    }

    fn rank_candidates(&mut self, code: &Code, appetite: Appetite) {
        // The gap between the two thresholds keeps the ranking from changing at every group.
        let limit = if self.is_crowded { appetite.live * 3 / 4 } else { appetite.live };
        if self.is_crowded != (self.usage.live() >= limit) {
            self.is_crowded = !self.is_crowded;
            self.released.extend(self.ready.drain(..).map(Candidate::at));
        }
        while let Some(at) = self.released.pop() {
            match code.ops[at as usize].kind {
                Kind::Branch => {}
                Kind::Fetch { .. } | Kind::Write { .. } => {
                    self.ready_memory
                        .insert(self.ready_memory.partition_point(|&other| other > at), at);
                }
                _ => _ = self.add_candidate(at),
            }
        }
    }

    /// Returns its position among the candidates.
    fn add_candidate(&mut self, at: u32) -> usize {
        let urgency = if self.is_crowded { Urgency::default() } else { self.graph[at].urgency };
        let candidate = Candidate::new(urgency, at);
        let position = self.ready.partition_point(|&other| other < candidate);
        self.ready.insert(position, candidate);
        position
    }

    /// An ALU clause goes on for as long as it has work that cannot wait for a later one.
    fn memory_comes_first(&self) -> bool {
        let Some(best) = self.ready.last() else {
            return !self.ready_memory.is_empty();
        };
        self.ready_memory.iter().rev().take(MOST_FETCHES).any(|&at| match self.is_crowded {
            true => at < best.at(),
            false => self.graph[at].urgency.clauses > best.clauses(),
        })
    }

    /// Issues one fetch clause, or one write.
    fn issue_memory(&mut self, code: &mut Code, appetite: Appetite) {
        self.open_clause();
        let is_fetch =
            |code: &Code, at: u32| matches!(code.ops[at as usize].kind, Kind::Fetch { .. });
        let Some(&first) = self.ready_memory.last() else { return };
        for _ in 0..if is_fetch(code, first) { MOST_FETCHES } else { 1 } {
            let has_room = self.usage.live() < appetite.live;
            let next = self.ready_memory.iter().rposition(|&at| at == first || is_fetch(code, at));
            let is_wanted = |&position: &usize| {
                has_room || self.ready_memory[position] - first <= appetite.lookahead / 4
            };
            let Some(position) = next.filter(is_wanted) else { break };
            let at = self.ready_memory.remove(position);
            self.schedule.push([at]);
            self.graph.release(at, Moment::Admitted, &mut self.released);
            self.retire(code, at, None);
            self.unscheduled -= 1;
        }
    }

    fn open_clause(&mut self) {
        self.schedule.open_clause();
        self.in_alu_clause = false;
    }

    fn issue_group(&mut self, code: &mut Code, branch: &mut Option<u32>, appetite: Appetite) {
        let open = self.schedule.clauses.last().filter(|_| self.in_alu_clause);
        let open = open.filter(|clause| clause.words + GROUP_WORDS <= CLAUSE_WORDS);
        let (words, windows) =
            open.map_or_else(Default::default, |clause| (clause.words, clause.windows));
        self.in_alu_clause = open.is_some();

        let mut group = Group::new(windows);
        if let Some(follower) = self.follower.take() {
            assert!(
                self.admit(code, &mut group, follower),
                "an empty group has room for a follower"
            );
        }
        self.fill(code, &mut group, words + 2 * GROUP_WORDS <= CLAUSE_WORDS, appetite);
        if self.unscheduled == 0 && group.is_plain {
            branch.take_if(|&mut at| {
                self.graph[at].waits_for == 0 && self.admit(code, &mut group, at)
            });
        }
        if group.len() == 0 {
            // The clause is out of words or constant windows.
            assert!(self.in_alu_clause, "a new clause has room for any operation");
            self.in_alu_clause = false;
            return;
        }
        self.commit(code, &group);
    }

    fn fill(
        &mut self,
        code: &mut Code,
        group: &mut Group,
        has_room_to_follow: bool,
        appetite: Appetite,
    ) {
        let oldest = self.ready.last().map_or(0, |best| best.at());
        let (mut position, mut misfits) = (self.ready.len(), 0);
        while group.len() < 5 && misfits < MOST_MISFITS {
            // An overwrite may join the group of the last read that it waited for.
            let overwrite =
                self.released.pop_if(|at| matches!(code.ops[*at as usize].kind, Kind::Alu(_)));
            if let Some(at) = overwrite {
                position = position.max(self.add_candidate(at)) + 1;
                continue;
            }
            let Some(next) = position.checked_sub(1) else { break };
            position = next;
            let at = self.ready[position].at();
            if self.is_crowded && at > oldest + appetite.lookahead {
                break;
            }
            let kind = code.ops[at as usize].kind;
            let is_allowed = match kind {
                Kind::Leader => has_room_to_follow,
                Kind::Barrier => group.len() == 0,
                _ => true,
            };
            if is_allowed && self.admit(code, group, at) {
                self.ready.remove(position);
                if kind == Kind::Barrier {
                    break;
                }
            } else {
                misfits += 1;
            }
        }
    }

    fn admit(&mut self, code: &mut Code, group: &mut Group, at: u32) -> bool {
        let now = self.schedule.len();
        let forwarded = |var| self.usage.result_before(var, now).filter(|_| self.in_alu_clause);
        let is_admitted = group.admit(code, at, forwarded).is_some();
        if is_admitted {
            self.graph.release(at, Moment::Admitted, &mut self.released);
            match code.ops[at as usize].kind {
                Kind::Leader => self.follower = Some(at + 1),
                Kind::Branch => return true,
                _ => {}
            }
            self.unscheduled -= 1;
        }
        is_admitted
    }

    fn commit(&mut self, code: &mut Code, group: &Group) {
        let (mut by_channel, mut taken) = ([0; 4], group.taken);
        for &member in group.vector() {
            let channel = member.channel.unwrap_or_else(|| self.usage.emptiest_channel(taken));
            taken.insert(channel);
            by_channel[channel as usize] = member.op;
        }
        if !self.in_alu_clause {
            self.open_clause();
        }
        let vector = taken.channels().map(|channel| by_channel[channel as usize]);
        let clause = self.schedule.push(vector.chain(group.trans.map(|member| member.op)));
        clause.words += (group.len() + group.literals.iter().count().div_ceil(2)) as u32;
        clause.windows = group.windows;
        self.in_alu_clause = !group.has_barrier;

        for channel in taken.channels() {
            self.retire(code, by_channel[channel as usize], Some((Slot::Vector(channel), channel)));
        }
        if let Some(member) = group.trans {
            let channel = member.channel.unwrap_or_else(|| self.usage.emptiest_channel(Mask(0)));
            self.retire(code, member.op, Some((Slot::Trans, channel)));
        }
    }

    /// An ALU operation has a slot, and a channel for its result.
    #[inline]
    fn retire(&mut self, code: &mut Code, at: u32, place: Option<(Slot, Channel)>) {
        let op = &code.ops[at as usize];
        if let (Some(var), Some((_, channel))) = (op.results.first(), place) {
            code.homes[var].channel = Some(channel);
        }
        self.usage.record(code, op, place.map(|(slot, _)| slot), self.schedule.len());
        self.graph.release(at, Moment::Done, &mut self.released);
    }
}
