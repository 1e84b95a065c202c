//! What the description leaves to Rust: the extensions and the ABI that a module asks for.

use std::collections::BTreeSet;

use tablewright_engine::assembler::{Architecture, Assembler};
use tablewright_engine::ir::{Error, Line, Result};
use tablewright_engine::machine::{Operand, Printer};
use tablewright_engine::tables::Features;
use tablewright_engine::{Cpu, Unit};

use crate::generated::{Description, feature};
use crate::{DEFAULT_CPU, ISA, reg};

/// The back end for one processor.
#[derive(Clone)]
pub struct RiscV {
    processor: Assembler,
    /// The same, as the last module has changed it.
    current: Assembler,
    /// These override those of any module.
    features: Box<str>,
}

impl RiscV {
    /// The back end for the processor of this name.
    pub fn new(cpu: &str) -> Option<Self> {
        ISA.assembler(cpu).map(|processor| Self {
            processor,
            current: processor,
            features: "".into(),
        })
    }

    /// The same with extensions turned on or off, as in `-c,+m`, whatever a module says of them.
    pub fn with_features(self, features: &str) -> Self {
        Self { features: features.into(), ..self }
    }

    /// The assembler for the text of the last module, which marks its object with that module's ABI.
    pub fn assembler(&self) -> Assembler {
        self.current
    }

    pub(crate) fn has(&self, features: Features) -> bool {
        self.features().contains(features)
    }

    fn name_of(&self, feature: Features) -> &'static str {
        self.current
            .feature_names()
            .nth(feature.0.trailing_zeros() as usize)
            .map_or("", |(name, _)| name)
    }

    /// An extension is used only if no function's `"target-features"` turns it off.
    fn choose_extensions(&mut self, unit: &Unit<'_>) -> Result<()> {
        let callables =
            unit.functions.iter().filter_map(|&function| unit.module.callable(function));
        let lists: BTreeSet<_> =
            callables.filter_map(|it| it.attributes.features.as_deref()).collect();
        let stated = || lists.iter().flat_map(|list| list.split(','));
        let on = stated().filter(|it| it.starts_with('+'));
        let mut changes = Vec::new();
        for feature in
            on.chain(stated().filter(|it| it.starts_with('-'))).chain(self.features.split(','))
        {
            if feature.starts_with("+reserve-x") {
                let message =
                    format_args!("the feature `{}` is not supported", feature[1..].escape_debug());
                return Err(Error::new(Line::default(), message));
            }
            changes.extend(
                feature
                    .strip_prefix(['+', '-'])
                    .map(|name| (name.to_owned(), feature.starts_with('+'))),
            );
        }
        self.current = self.processor.changed(&Architecture { replaces: false, changes });
        Ok(())
    }

    fn choose_abi(&mut self, abi: &str) -> Result<()> {
        let double = self.name_of(feature::DoubleAbi);
        let is_double = abi == double;
        let problem = match double.strip_suffix('d') {
            _ if is_double && !self.has(feature::D) => "needs the D extension".to_owned(),
            Some(soft) if !is_double && abi != soft => {
                format!("is not supported: those that are, are `{double}` and `{soft}`")
            }
            _ => {
                let changes = vec![(double.to_owned(), is_double)];
                self.current = self.current.changed(&Architecture { replaces: false, changes });
                return Ok(());
            }
        };
        Err(Error::new(Line::default(), format_args!("the ABI `{}` {problem}", abi.escape_debug())))
    }
}

impl Description for RiscV {}

impl Cpu for RiscV {
    #[inline]
    fn features(&self) -> Features {
        Features(self.current.features().0)
    }

    fn open_module(&mut self, unit: &Unit<'_>, out: &mut String) -> Result<()> {
        self.choose_extensions(unit)?;
        unit.module.abi.as_deref().map_or(Ok(()), |abi| self.choose_abi(abi))?;
        out.push_str("\t.option\tpic\n");
        if self.has(feature::Relax) {
            out.push_str("\t.option\trelax\n");
        }
        // Other assemblers know extensions, but no feature for an ABI.
        let usual = ISA.assembler(DEFAULT_CPU).unwrap_or(self.processor).feature_names();
        for ((name, is_on), (_, is_usual)) in self.current.feature_names().zip(usual) {
            if is_on != is_usual && name.len() == 1 && name != "g" {
                out.extend(["\t.option\tarch, ", if is_on { "+" } else { "-" }, name, "\n"]);
            }
        }
        Ok(())
    }

    fn print_asm_operand(
        &self,
        operand: Operand,
        modifier: &str,
        printer: &mut Printer<'_>,
    ) -> bool {
        match (modifier, operand) {
            ("z", Operand::Int(0)) => printer.plain_operand(reg::X0.into()),
            ("z", _) => printer.plain_operand(operand),
            ("i", Operand::Physical(_)) => {}
            ("i", _) => printer.text("i"),
            _ => return false,
        }
        true
    }
}
