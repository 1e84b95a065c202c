//! How a module is compiled, and the back end that follows from that.

use std::ops::{Deref, DerefMut};

use tablewright_engine as engine;
use tablewright_engine::ir::{self, DataLayout, Error, Line, Module};
use tablewright_ptx_target::Ptx;

use crate::target::BackEnd;
use crate::{PtxVersion, Target};

/// How a module is compiled. Start from [`Options::default`], and set fields.
///
/// It also has the fields of the [engine's options](engine::Options), such as `optimize`.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct Options {
    /// The target. By default, [the module's](Target::of_module).
    pub target: Option<Target>,
    /// The processor, such as `sm_80` or `cypress`. By default,
    /// [the module's](Target::cpu_of_module).
    pub cpu: Option<String>,
    /// Features as `llc -mattr` takes them, such as `+ptx84` or `-c`. They override the module's.
    pub features: Vec<String>,
    /// The version of PTX to write. What needs a later one is then an error.
    pub ptx_version: Option<PtxVersion>,
    /// Whether PTX's pointers into shared, constant and local memory have 32 bits, whatever the
    /// module's data layout says.
    pub short_pointers: bool,
    engine: engine::Options,
}

impl Deref for Options {
    type Target = engine::Options;

    fn deref(&self) -> &engine::Options {
        &self.engine
    }
}

impl DerefMut for Options {
    fn deref_mut(&mut self) -> &mut engine::Options {
        &mut self.engine
    }
}

impl Options {
    pub(crate) fn read(
        &self,
        reader: &mut ir::Reader,
        ir_text: &[u8],
    ) -> Result<(Target, Module), Error> {
        let target = self.target.map_or_else(|| Target::of_module(ir_text), Ok)?;
        Ok((target, reader.read(ir_text, self.data_layout(target))?))
    }

    /// The layout that a module is read with, and that a [`Library`](crate::Library) should be.
    pub fn data_layout(&self, target: Target) -> DataLayout {
        match target.data_layout() {
            layout if self.short_pointers => layout.with_short_pointers(Ptx::SMALL_SPACES),
            layout => layout,
        }
    }

    pub(crate) fn cpu(&self, target: Target, module: &Module) -> Result<&str, Error> {
        // To LLVM, a PTX processor is a feature too.
        let mut features = self.features.iter().filter_map(|it| it.strip_prefix('+'));
        let feature = || features.rfind(|&name| target.cpus().any(|cpu| cpu == name));
        self.cpu.as_deref().or_else(feature).map_or_else(|| target.cpu_for(module), Ok)
    }

    pub(crate) fn back_end(&self, target: Target, module: &Module) -> Result<BackEnd, Error> {
        let cpu = self.cpu(target, module)?;
        let mut features = self.features.iter().filter(|it| it.strip_prefix('+') != Some(cpu));
        let back_end = match target.back_end(cpu)? {
            BackEnd::Ptx(ptx) => BackEnd::Ptx(self.with_version(*ptx, features)?.into()),
            _ if self.ptx_version.is_some() || self.short_pointers => {
                return Err(misuse(format_args!("{target} takes no option that is for PTX")));
            }
            BackEnd::RiscV(riscv) => {
                features.find(|it| !it.starts_with(['+', '-'])).map_or(Ok(()), |it| refuse(it))?;
                BackEnd::RiscV(riscv.with_features(&self.features.join(",")))
            }
            other => features.next().map_or(Ok(other), |it| refuse(it))?,
        };
        Ok(back_end)
    }

    /// Of several features that ask for a version, the latest counts.
    fn with_version<'a>(
        &self,
        ptx: Ptx,
        features: impl Iterator<Item = &'a String>,
    ) -> Result<Ptx, Error> {
        let mut latest = None;
        for feature in features {
            let Some(version) = PtxVersion::of_feature(feature) else { return refuse(feature) };
            latest = latest.max(Some(version.map_err(misuse)?));
        }
        match self.ptx_version.or(latest) {
            Some(version) => ptx.with_version(version).map_err(misuse),
            None => Ok(ptx),
        }
    }
}

fn refuse<T>(feature: &str) -> Result<T, Error> {
    Err(misuse(format_args!(
        "the feature `{}` is not supported on this processor",
        feature.escape_debug()
    )))
}

fn misuse(message: impl std::fmt::Display) -> Error {
    Error::new(Line::default(), message)
}
