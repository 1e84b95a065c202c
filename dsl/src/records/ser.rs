//! Records as serde values, in the layout of `llvm-tblgen --dump-json`.

use rustc_hash::FxHashMap;
use serde_core::ser::{Serialize, SerializeMap, Serializer};

use super::{Record, Records, Value, ValueKind};
use crate::source::Span;
use crate::store::{Op, RecordId, Step};

const FORMAT_VERSION: u32 = 1;

/// Serializes what an iterator yields as a sequence.
struct Sequence<I>(I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Sequence<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        // Some formats need the length first.
        use serde_core::ser::SerializeSeq;
        let length = match self.0.size_hint() {
            (fewest, Some(most)) if fewest == most => most,
            _ => self.0.clone().count(),
        };
        let mut sequence = serializer.serialize_seq(Some(length))?;
        for item in self.0.clone() {
            sequence.serialize_element(&item)?;
        }
        sequence.end()
    }
}

impl Serialize for Records {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let defs: Vec<Record<'_>> = self.sorted_by_name(self.defs()).collect();
        let mut map = serializer.serialize_map(Some(defs.len() + 2))?;
        map.serialize_entry("!instanceof", &DefsByClass { records: self, defs: &defs })?;
        map.serialize_entry("!tablegen_json_version", &FORMAT_VERSION)?;
        defs.iter().try_for_each(|def| map.serialize_entry(def.name(), def))?;
        map.end()
    }
}

struct DefsByClass<'a> {
    records: &'a Records,
    defs: &'a [Record<'a>],
}

impl Serialize for DefsByClass<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let mut derived: FxHashMap<RecordId, Vec<RecordId>> = FxHashMap::default();
        for def in self.defs {
            def.classes().for_each(|class| derived.entry(class.id).or_default().push(def.id));
        }
        serializer.collect_map(self.records.sorted_by_name(self.records.classes()).map(|class| {
            let defs = derived.get(&class.id).map_or(&[][..], Vec::as_slice);
            (class.name(), Sequence(defs.iter().map(|&def| self.records.get(def).name())))
        }))
    }
}

impl Serialize for Record<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let store = self.store();
        let provenance = &store.provenance;
        let mut places: Vec<Span> = (provenance.passages(self.data().chain))
            .filter_map(|passage| match provenance.step(passage.step) {
                Step::Defm { span, .. } if passage.is_location => Some(*span),
                _ => None,
            })
            .collect();
        places.push(self.span());
        let body = &self.data().body;
        let fields = store.layouts.fields(body);
        let with_keyword = fields.iter().filter(|field| field.has_keyword);

        let mut map = serializer.serialize_map(Some(fields.len() + 5))?;
        map.serialize_entry("!anonymous", &self.is_anonymous())?;
        map.serialize_entry(
            "!fields",
            &Sequence(with_keyword.map(|field| &store.symbols[field.name])),
        )?;
        map.serialize_entry(
            "!locs",
            &Sequence(places.iter().rev().map(|&span| Location(self.records, span))),
        )?;
        map.serialize_entry("!name", self.name())?;
        map.serialize_entry("!superclasses", &Sequence(self.classes().map(Record::name)))?;
        for (field, &term) in fields.iter().zip(&body.values) {
            map.serialize_entry(
                &store.symbols[field.name],
                &Value { records: self.records, term },
            )?;
        }
        map.end()
    }
}

/// `FILE:LINE`, without the file's folder.
struct Location<'a>(&'a Records, Span);

impl Serialize for Location<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let file = self.0.sources.file(self.1);
        let folder = file.name.bytes().rposition(|byte| std::path::is_separator(byte.into()));
        let name = &file.name[folder.map_or(0, |end| end + 1)..];
        let (line, _) = file.line(file.range(self.1).start);
        serializer.serialize_str(&[name, ":", itoa::Buffer::new().format(line)].concat())
    }
}

impl Serialize for Value<'_> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        match self.kind() {
            ValueKind::Unset => serializer.serialize_none(),
            ValueKind::Bit(bit) => serializer.serialize_u8(bit as u8),
            ValueKind::Int(number) => serializer.serialize_i64(number),
            ValueKind::String(text) | ValueKind::Code(text) => serializer.serialize_str(text),
            ValueKind::Bits(bits) => serializer.collect_seq(bits.iter()),
            ValueKind::List(list) => serializer.collect_seq(list),
            ValueKind::Def(def) => {
                let name = def.name();
                serializer.collect_map([("def", name), ("kind", "def"), ("printable", name)])
            }
            ValueKind::Dag(dag) => serialize_dag(dag, serializer),
            ValueKind::Unresolved => serialize_unresolved(*self, serializer),
        }
    }
}

fn serialize_dag<S: Serializer>(dag: super::Dag<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    let name = dag.operator_name();
    let mut map = serializer.serialize_map(Some(4 + name.iter().len()))?;
    map.serialize_entry("args", &Sequence(dag.args().map(|arg| (arg.value, arg.name))))?;
    map.serialize_entry("kind", "dag")?;
    name.iter().try_for_each(|name| map.serialize_entry("name", name))?;
    map.serialize_entry("operator", &dag.operator())?;
    map.serialize_entry("printable", &format_args!("{dag}"))?;
    map.end()
}

fn serialize_unresolved<S: Serializer>(value: Value<'_>, serializer: S) -> Result<S::Ok, S::Error> {
    let store = value.store();
    let variable = |term| store.nodes.variable_name(term).map(|name| &store.symbols[name]);
    let (kind, name, index) = match store.nodes.operands_of(Op::BitOf, value.term) {
        Some(&[whole, index]) if variable(whole).is_some() => {
            ("varbit", variable(whole), Some(index.as_index()))
        }
        _ if variable(value.term).is_some() => ("var", variable(value.term), None),
        _ => ("complex", None, None),
    };
    let mut map = serializer.serialize_map(Some(2 + name.iter().len() + index.iter().len()))?;
    index.iter().try_for_each(|index| map.serialize_entry("index", index))?;
    map.serialize_entry("kind", kind)?;
    map.serialize_entry("printable", &format_args!("{value}"))?;
    name.iter().try_for_each(|name| map.serialize_entry("var", name))?;
    map.end()
}
