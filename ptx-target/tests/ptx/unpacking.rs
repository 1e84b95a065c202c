//! The narrow lanes of a word are extended and converted rightly, and without a shift for each.

use tablewright_simulator::Argument;

use crate::{Machine, ONE_THREAD, simulate};

const WORD: [u8; 4] = [0x81, 0x7e, 0xc3, 0xf5];

/// The assembly that converts the lanes of [`WORD`] to `to`, and the numbers that they then are.
fn convert(lane_bits: usize, conversion: &str, to: &str) -> (String, Vec<i64>) {
    let lanes = 32 / lane_bits;
    let back = match (conversion, to) {
        (_, "half" | "float") => "fptosi",
        (_, "i64") => "bitcast",
        (extension, _) => extension,
    };
    // The volatile accesses keep the two conversions apart.
    let ir = format!(
        "define ptx_kernel void @k(ptr addrspace(1) %out, ptr addrspace(1) %in) {{
           %word = load <{lanes} x i{lane_bits}>, ptr addrspace(1) %in
           %converted = {conversion} <{lanes} x i{lane_bits}> %word to <{lanes} x {to}>
           store volatile <{lanes} x {to}> %converted, ptr addrspace(1) %out
           %again = load volatile <{lanes} x {to}>, ptr addrspace(1) %out
           %numbers = {back} <{lanes} x {to}> %again to <{lanes} x i64>
           store <{lanes} x i64> %numbers, ptr addrspace(1) %out
           ret void
         }}"
    );
    let assembly = Machine("sm_80", 64).compile(&ir).unwrap();
    let mut arguments = [Argument::Buffer(vec![0; 8 * lanes]), Argument::Buffer(WORD.into())];
    let output = simulate(&assembly, ONE_THREAD, &mut arguments);
    let numbers = output.as_chunks().0.iter().map(|&bytes| i64::from_le_bytes(bytes)).collect();
    (assembly.split("st.volatile").next().unwrap().into(), numbers)
}

#[test]
fn each_byte_keeps_its_value() {
    let (signed, unsigned) = ([-127, 126, -61, -11], [129, 126, 195, 245]);
    for (extension, to_float, expected) in
        [("sext", "sitofp", signed), ("zext", "uitofp", unsigned)]
    {
        let integers = ["i16", "i32", "i64"].map(|to| (extension, to));
        for (conversion, to) in
            integers.into_iter().chain([(to_float, "half"), (to_float, "float")])
        {
            let (assembly, numbers) = convert(8, conversion, to);
            assert_eq!(numbers, expected, "{assembly}");
            assert!(
                assembly.matches("shr.").count() <= usize::from(extension == "zext"),
                "{assembly}"
            );
        }
    }
}

#[test]
fn each_signed_half_keeps_its_value() {
    for (conversion, to, expected) in [
        ("sext", "i32", [32385, -2621]),
        ("sext", "i64", [32385, -2621]),
        ("sitofp", "float", [32385, -2621]),
        ("sitofp", "half", [32384, -2620]),
    ] {
        let (assembly, numbers) = convert(16, conversion, to);
        assert_eq!(numbers, expected, "{assembly}");
        assert!(!assembly.contains("shr.u"), "{assembly}");
    }
}
