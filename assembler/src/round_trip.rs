//! A seeded test that the encoder, the decoder, the printer and the parser agree.

use fastrand::Rng;

use crate::assembler::{Assembler, Style};
use crate::codec;
use crate::error::Error;
use crate::instruction::{Instruction, Opcode, Operand, Operands, Register};
use crate::tables::{Form, Kind, Node, Numbers};

pub fn test(assembler: Assembler, seed: u64, count: usize) -> Result<(), Error> {
    let mut random = Rng::with_seed(seed);
    for (opcode, info) in assembler.tables().all_instructions() {
        if info.encoding.is_none() || !assembler.features().meet(*info.needs) {
            continue;
        }
        let namespace = namespace_of(assembler, opcode);
        for _ in 0..count {
            let operands = info.kinds.iter().map(|kind| operand(kind, &mut random));
            let Some(mut operands) = operands.collect::<Option<Operands>>() else { continue };
            codec::copy_ties(info, &mut operands);
            let instruction = Instruction { opcode, operands };
            go_round(assembler, &instruction, namespace).map_err(|problem| {
                Error::new(format!("`{}` with {:?} {problem}", info.name, instruction.operands()))
            })?;
        }
    }
    Ok(())
}

/// There is none for an instruction that only the parser knows.
fn namespace_of(assembler: Assembler, opcode: Opcode) -> Option<&'static str> {
    let has_it = |node: &Node| matches!(node, Node::Candidates(all) if all.get(assembler.tables()).contains(&opcode.0));
    let mut decoders = assembler.tables().decoders.iter();
    decoders.find(|decoder| decoder.nodes.iter().any(has_it)).map(|decoder| decoder.namespace)
}

fn go_round(
    assembler: Assembler,
    instruction: &Instruction,
    namespace: Option<&str>,
) -> Result<(), String> {
    let encode = |instruction| {
        let mut bytes = Vec::new();
        assembler
            .encode(instruction, &mut bytes)
            .map(|()| bytes)
            .map_err(|it| format!("is refused: {it}"))
    };
    let bytes = encode(instruction)?;
    // Another instruction may be a special case of this one, so it is the bytes that must agree.
    let decoded = match namespace.map(|namespace| assembler.decode_in(namespace, &bytes)) {
        Some(Some((decoded, _))) => decoded,
        Some(None) => return Err(format!("has the bytes {bytes:02x?}, which do not decode")),
        None => instruction.clone(),
    };
    if encode(&decoded)? != bytes {
        return Err(format!("has the bytes {bytes:02x?}, which decode as {decoded:?}"));
    }
    let has_text = |it: &&Instruction| !assembler.tables().instruction(it.opcode).text.is_empty();
    for shown in [instruction, &decoded].into_iter().filter(has_text) {
        for style in [Style::Aliases, Style::NoAliases] {
            let mut text = String::new();
            assembler.print(shown, style, &mut text).map_err(|it| format!("is refused: {it}"))?;
            let mut again = Vec::new();
            let outcome = assembler
                .assemble_each(format!(".option exact\n{text}"), |it| again.extend_from_slice(it));
            outcome.map_err(|it| {
                format!("is written `{text}`, which is refused: {}", it.0[0].message)
            })?;
            if again != bytes {
                return Err(format!(
                    "is written `{text}`, which gives {again:02x?} for {bytes:02x?}"
                ));
            }
        }
    }
    Ok(())
}

fn operand(kind: &Kind, random: &mut Rng) -> Option<Operand> {
    match kind {
        Kind::Register(class) => random.choice(class.members).map(|&it| Register(it).into()),
        Kind::Number(numbers) => {
            Some(number(numbers, random)?).filter(|&it| numbers.contains(it)).map(Operand::Number)
        }
        Kind::Ignored => Some(Operand::ZERO),
    }
}

/// The ends of the range, zero and the numbers with names are the likeliest to go wrong.
fn number(numbers: &Numbers, random: &mut Rng) -> Option<i64> {
    let is_named = matches!(numbers.form, Form::Never | Form::Address)
        || !numbers.spellings.is_empty() && random.bool();
    if is_named {
        return random.choice(numbers.spellings).map(|&(_, value)| value);
    }
    let Numbers { least, most, step, .. } = *numbers;
    let any = random.i64(least..=most) / step * step;
    random.choice([least, most, 0_i64.clamp(least, most), any, any, any, any, any])
}
