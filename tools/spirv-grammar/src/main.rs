//! Writes the SPIR-V grammar, as `rspirv` has it, to `ocl-dyn-spirv/src/read/table.txt`.

use std::collections::BTreeMap;

use rspirv::dr::Operand;
use rspirv::grammar::{
    INSTRUCTION_TABLE, LogicalOperand, OPENCL_STD_100_INSTRUCTION_TABLE, OperandKind as Kind,
    OperandQuantifier,
};

const PATH: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/../../ocl-dyn-spirv/src/read/table.txt");
const HEADER: &str = "\
# Generated from the SPIR-V grammar by `cargo run -p spirv-grammar`.
# A row has an enumeration, some operands, and the values that take those operands.
";

/// A value of an enumeration, and the operands that it brings.
type Value = (u32, Vec<LogicalOperand>);

/// The enumerations whose values the reader checks. Any other operand is a plain word.
fn enumerations() -> Vec<(Kind, String, Vec<Value>)> {
    macro_rules! all {
        (values: $($value:ident)*; masks: $($mask:ident)*) => {
            vec![
                $((Kind::$value, stringify!($value).into(), (0..=0xffff)
                    .filter_map(spirv::$value::from_u32)
                    .map(|it| (it as u32, Operand::$value(it).additional_operands()))
                    .collect()),)*
                $((Kind::$mask, concat!(stringify!($mask), "Mask").into(), (0..32)
                    .filter_map(|bit| spirv::$mask::from_bits(1 << bit))
                    .map(|it| (it.bits(), Operand::$mask(it).additional_operands()))
                    .collect()),)*
            ]
        };
    }
    all! {
        values: AccessQualifier BuiltIn Capability Decoration Dim ExecutionMode FPRoundingMode
            FunctionParameterAttribute GroupOperation ImageFormat LinkageType
            SamplerAddressingMode SamplerFilterMode StorageClass;
        masks: FunctionControl ImageOperands LoopControl MemoryAccess SelectionControl
            TensorAddressingOperands TensorOperands
    }
}

fn table() -> String {
    let enumerations = enumerations();
    let word = |operand: &LogicalOperand| {
        let name = match operand.kind {
            Kind::IdResultType => "Type",
            Kind::IdResult => "Result",
            Kind::IdRef | Kind::IdScope | Kind::IdMemorySemantics => "Id",
            Kind::PairIdRefIdRef => "IdAndId",
            Kind::PairIdRefLiteralInteger => "IdAndWord",
            Kind::PairLiteralIntegerIdRef => "Case",
            Kind::LiteralString => "Text",
            Kind::LiteralContextDependentNumber => "Number",
            Kind::LiteralSpecConstantOpInteger => "Operation",
            Kind::LiteralExtInstInteger => "Extended",
            kind => enumerations.iter().find(|it| it.0 == kind).map_or("Word", |it| &it.1),
        };
        match operand.quantifier {
            OperandQuantifier::One => format!(" {name}"),
            OperandQuantifier::ZeroOrOne => format!(" {name}?"),
            OperandQuantifier::ZeroOrMore => format!(" {name}*"),
        }
    };
    let mut rows = BTreeMap::<String, Vec<String>>::new();
    let mut add = |subject: &str, number: u32, operands: &[LogicalOperand]| {
        let form = subject.to_owned() + &operands.iter().map(word).collect::<String>();
        rows.entry(form).or_default().push(number.to_string());
    };
    INSTRUCTION_TABLE.iter().for_each(|inst| add("Op", inst.opcode as u32, inst.operands));
    for inst in OPENCL_STD_100_INSTRUCTION_TABLE.iter() {
        add("OpenCL.std", inst.opcode.into(), inst.operands);
    }
    for (_, name, values) in &enumerations {
        values.iter().for_each(|(number, operands)| add(name, *number, operands));
    }
    let lines = rows.iter().flat_map(|(form, numbers)| {
        numbers.chunks(14).map(move |numbers| format!("{form} = {}\n", numbers.join(" ")))
    });
    HEADER.to_owned() + &lines.collect::<String>()
}

fn main() -> std::io::Result<()> {
    std::fs::write(PATH, table())
}

#[test]
fn the_table_is_current() {
    let committed = std::fs::read_to_string(PATH).unwrap();
    assert!(committed.lines().eq(table().lines()), "run `cargo run -p spirv-grammar`");
}
