//! Writes a compiler's instructions as text that any assembler for the machine takes.

use smallvec::SmallVec;

use crate::instruction::{ExpressionId, Instruction, ModifierId, Operand, Symbolic};
use crate::object::MAX_EXPANSIONS;
use crate::print::Printer;
use crate::rules::Unknowns;
use crate::tables::{Edge, Features, Isa, Tables};

impl Operand {
    /// The expression at this position among those that [`Isa::write_source`] is given.
    #[doc(hidden)]
    pub fn expression(position: usize, modifier: Option<ModifierId>) -> Self {
        Self::Symbolic(Symbolic { expression: ExpressionId(position as u32), modifier })
    }
}

impl Isa {
    /// Appends the line of an instruction, or those of its expansion if it has no text of its own.
    /// It tells whether the instruction has either.
    #[doc(hidden)]
    pub fn write_source(
        &self,
        features: Features,
        instruction: &Instruction,
        expressions: &[&str],
        new_label: &mut dyn FnMut() -> String,
        out: &mut String,
    ) -> Result<bool, String> {
        let info = self.tables.instruction(instruction.opcode);
        if info.text.is_empty() && info.expansions.is_empty() {
            return Ok(false);
        }
        let labels = SmallVec::new();
        let mut source =
            Source { tables: self.tables, features, expressions, labels, new_label, out };
        source.write(instruction, 0).map(|()| true)
    }
}

struct Source<'s> {
    tables: &'static Tables,
    features: Features,
    expressions: &'s [&'s str],
    /// Those that expansions have asked for. They are numbered after the expressions.
    labels: SmallVec<[String; 2]>,
    new_label: &'s mut dyn FnMut() -> String,
    out: &'s mut String,
}

impl Source<'_> {
    fn write(&mut self, instruction: &Instruction, depth: u32) -> Result<(), String> {
        if self.tables.instruction(instruction.opcode).text.is_empty() {
            return self.expand(instruction, depth);
        }
        let expressions = |symbolic: Symbolic| {
            let position = symbolic.expression.0 as usize;
            let label = || self.labels[position - self.expressions.len()].as_str();
            self.expressions.get(position).copied().unwrap_or_else(label)
        };
        self.out.push('\t');
        Printer { tables: self.tables, expressions: &expressions, out: self.out }
            .by_alias(self.features, instruction);
        self.out.push('\n');
        Ok(())
    }

    fn expand(&mut self, pseudo: &Instruction, depth: u32) -> Result<(), String> {
        let tables = self.tables;
        let info = tables.instruction(pseudo.opcode);
        let unfit = || format!("`{}` has no expansion for its operands", info.name);
        let mut rules = info.expansions.iter().filter(|_| depth < MAX_EXPANSIONS);
        let found = rules.find_map(|rule| {
            Some((rule, rule.bind(tables, self.features, pseudo, Unknowns::Admitted)?))
        });
        let (rule, values) = found.ok_or_else(unfit)?;
        let mut edges = [None; 2];
        let mut edge = |which: Edge| {
            let label = *edges[which as usize].get_or_insert_with(|| {
                self.labels.push((self.new_label)());
                self.labels.len() - 1
            });
            Operand::expression(self.expressions.len() + label, None)
        };
        let parts =
            rule.to.get(tables).iter().map(|template| template.fill(tables, &values, &mut edge));
        let parts: SmallVec<[_; 2]> = parts.collect::<Option<_>>().ok_or_else(unfit)?;
        self.define(edges[Edge::Start as usize]);
        parts.iter().try_for_each(|part| self.write(part, depth + 1))?;
        self.define(edges[Edge::End as usize]);
        Ok(())
    }

    fn define(&mut self, label: Option<usize>) {
        if let Some(label) = label {
            self.out.extend([&self.labels[label], ":\n"]);
        }
    }
}
