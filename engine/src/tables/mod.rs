//! The static tables that a target's build script generates from its `.td` files.
//!
//! The generator and the engine are released together, and these types change together with it.
//! Read them, but do not build them by hand.

#[doc(hidden)]
pub mod cpu;
mod instructions;
mod legality;
mod matcher;
mod nodes;
mod paths;
mod pools;
mod registers;
#[doc(hidden)]
pub mod rewrites;
mod subtarget;

pub use instructions::{InstFlags, InstInfo, Opcode, OperandInfo};
pub use nodes::SpaceInfo;
pub use registers::{ClassId, ClassInfo, PhysReg, RegisterInfo, SubRegIndex};
pub use subtarget::{Features, Processor};
#[doc(hidden)]
pub use {
    instructions::{CopyInfo, InstRow, Piece},
    legality::{Capability, FusedCapability},
    matcher::{Dest, Emit, Entry, HookId, ImmRange, NodeTest, Pattern, PatternRow},
    matcher::{Root, Rule, RuleId, Slot, Source, Step},
    nodes::{Denormals, Divergence, NodeInfo, NodeType},
    pools::{Pools, Run, run},
    registers::RegisterRow,
    subtarget::{Cost, PredicateInfo, Predicates, Tuning},
};

use tablewright_ir::{AddrSpace, Extension, NodeId, Op, Operation, Type};

/// Everything generated for one target.
#[derive(Debug)]
pub struct Tables {
    /// The name of the `Target` record.
    pub name: &'static str,
    /// The instructions, indexed by [`Opcode`].
    pub instructions: &'static [InstRow],
    /// Writes the number of a [`Piece::Spelled`], given its instruction and its position.
    pub spell: Option<fn(Opcode, u8, i64, &mut String)>,
    /// What a `COPY` can do.
    pub copies: CopyInfo,
    /// The physical registers, indexed by [`PhysReg`].
    pub registers: &'static [RegisterRow],
    /// The register classes, indexed by [`ClassId`].
    pub classes: &'static [ClassInfo],
    /// Each type that fits a register, with the class that holds it unless a rule says otherwise.
    pub legal_types: &'static [(Type, ClassId)],
    /// How a comparison fills a result wider than `i1`: with `Sign`, true is -1; otherwise 1.
    pub booleans: Extension,
    /// The target's own nodes and intrinsics, indexed by [`NodeId`], in order of name.
    pub nodes: &'static [NodeInfo],
    /// The address spaces.
    pub spaces: &'static [SpaceInfo],
    /// The `Predicate` records, indexed by their bits in [`Predicates`].
    pub predicates: &'static [PredicateInfo],
    /// The distinct sets of predicates that rules require.
    pub predicate_sets: &'static [Predicates],
    /// The processors.
    pub processors: &'static [Processor],
    /// The costs that differ from the default.
    pub costs: &'static [Cost],
    /// What else the optimizer is told.
    pub tuning: Tuning,
    /// What can be done with each generic operation that some rule is rooted at.
    pub operations: &'static [(Op, Root)],
    /// The selects and branches that take a comparison along with them.
    pub fused: &'static [FusedCapability],
    /// The target's own rewrites, which are tried before the engine's.
    pub rewrites: &'static [rewrites::Rewrite],
    /// The matcher: a forest of tests, where rules share their common prefixes.
    pub matcher: &'static [Entry],
    /// The selection rules, indexed by [`RuleId`], best first.
    pub rules: &'static [Rule],
    /// Where the rules came from.
    pub patterns: &'static [PatternRow],
    /// The lists and strings of those rows.
    pub pools: Pools,
    /// What else a `Cpu` record says.
    pub cpu: Option<&'static cpu::CpuInfo>,
}

impl Tables {
    /// The description of an instruction.
    #[inline]
    pub fn instruction(&'static self, opcode: Opcode) -> InstInfo {
        InstInfo::new(&self.instructions[usize::from(opcode.0)], self)
    }

    /// The pattern at this position.
    pub fn pattern(&'static self, index: usize) -> Pattern {
        let PatternRow { name, file, line } = self.patterns[index];
        Pattern { name: &self[name], file: &self[file], line }
    }

    /// What the general rules cover of one of the engine's operations.
    #[doc(hidden)]
    pub fn capabilities(&self, op: Op) -> &[Capability] {
        self.root(&Operation::new(op, Type::VOID)).map_or(&[], |root| &self[root.capabilities])
    }

    /// The description of a register class.
    #[inline]
    pub fn class(&self, class: ClassId) -> &'static ClassInfo {
        &self.classes[usize::from(class.0)]
    }

    /// Whether every register of `class` is in `outer`.
    #[inline]
    pub fn is_within(&self, class: ClassId, outer: ClassId) -> bool {
        class == outer || self.class(class).super_classes.contains(&outer)
    }

    /// The description of a physical register.
    #[inline]
    pub fn register(&'static self, register: PhysReg) -> RegisterInfo {
        let RegisterRow { asm_name, encoding, sub_registers } =
            self.registers[usize::from(register.0)];
        RegisterInfo { asm_name: &self[asm_name], encoding, sub_registers: &self[sub_registers] }
    }

    /// Whether two registers share a bit.
    #[inline]
    pub fn overlap(&self, first: PhysReg, second: PhysReg) -> bool {
        let has_parts = |it: PhysReg| !self.registers[usize::from(it.0)].sub_registers.is_empty();
        match (has_parts(first), has_parts(second)) {
            (false, false) => first == second,
            (true, _) => first == second || self.has_part_in(first, second),
            (false, true) => self.has_part_in(second, first),
        }
    }

    #[inline(never)]
    fn has_part_in(&self, whole: PhysReg, other: PhysReg) -> bool {
        let parts = &self[self.registers[usize::from(whole.0)].sub_registers];
        parts.iter().any(|&(_, part)| self.overlap(part, other))
    }

    /// The description of a target's node.
    #[inline]
    pub fn node(&self, node: NodeId) -> &'static NodeInfo {
        &self.nodes[usize::from(node.0)]
    }

    /// The node whose [name](Self::node_name) is exactly this.
    pub fn node_named(&self, name: &str) -> Option<NodeId> {
        let index = self.nodes.binary_search_by(|node| self[node.name].cmp(name)).ok()?;
        Some(NodeId(index as u16))
    }

    /// An intrinsic's name in the IR, or that of a node's record.
    pub fn node_name(&self, node: NodeId) -> &str {
        &self[self.node(node).name]
    }

    /// The class that holds a type, if the type is legal.
    #[inline]
    pub fn class_of(&self, ty: Type) -> Option<ClassId> {
        self.legal_types.iter().find(|(legal, _)| *legal == ty).map(|&(_, class)| class)
    }

    /// The description of an address space.
    pub fn space(&self, space: AddrSpace) -> Option<&'static SpaceInfo> {
        self.spaces.iter().find(|info| info.space == space)
    }

    /// The processor of this name.
    pub fn processor(&self, name: &str) -> Option<&'static Processor> {
        self.processors.iter().find(|processor| processor.name == name)
    }

    /// The rules for an operation. It searches: keep the answer if it is needed often.
    pub fn root(&self, operation: &Operation) -> Option<&'static Root> {
        match operation.attr {
            tablewright_ir::Attr::Node(node, _) => Some(&self.node(node).root),
            _ => self.operations.iter().find(|(op, _)| *op == operation.op).map(|(_, root)| root),
        }
    }
}
