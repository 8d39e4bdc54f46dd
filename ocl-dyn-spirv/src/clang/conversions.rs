//! Definitions of the conversions between integers, which clang's own back end gets wrong.
//!
//! Clang 22 chooses the instruction for `convert_int(x)` by the sign of the result alone. So a negative
//! `char` is widened with zeros, and a large `uint` becomes a `ulong` with its top bits set.

use crate::analysis::mangling::Mangled;

/// The prefix of each definition's name, which keeps the back end from taking it for a built-in.
const OWN: &str = "@ocl_dyn";

#[derive(Clone, Copy)]
struct Integer {
    bits: u32,
    is_signed: bool,
}

impl Integer {
    fn named(name: &str) -> Option<Self> {
        let signed = name.strip_prefix('u').unwrap_or(name);
        let index = ["char", "short", "int", "long"].iter().position(|it| *it == signed)?;
        Some(Self { bits: 8 << index, is_signed: signed == name })
    }

    fn limits(self) -> [i128; 2] {
        let values = 1 << (self.bits - u32::from(self.is_signed));
        [if self.is_signed { -values } else { 0 }, values - 1]
    }
}

/// The LLVM text `llvm`, with a definition for each such function that it declares.
pub(super) fn define(llvm: &str) -> String {
    let (mut text, mut symbols) = (String::new(), Vec::new());
    for line in llvm.lines() {
        let symbol = line.strip_prefix("declare ").and_then(|rest| rest.split(['@', '(']).nth(1));
        match symbol.and_then(definition) {
            Some(defined) => {
                symbols.extend(symbol);
                text += &defined;
            }
            None => text.extend([line, "\n"]),
        }
    }
    let call = |line: &str| {
        let called = line.split_once(" call ").and_then(|(_, rest)| rest.split(['@', '(']).nth(1));
        match called.filter(|it| line.starts_with(' ') && symbols.contains(it)) {
            Some(_) => line.replacen('@', OWN, 1),
            None => line.to_owned(),
        }
    };
    text.split_inclusive('\n').map(call).collect()
}

fn definition(symbol: &str) -> Option<String> {
    let Mangled { name, parameters } = Mangled::parse(symbol)?;
    let [parameter] = parameters[..] else { return None };
    let result = name.strip_prefix("convert_")?.split(|c: char| !c.is_ascii_alphabetic()).next()?;
    let (from, to) = (Integer::named(parameter.name)?, Integer::named(result)?);
    let ty = |bits| match parameter.lanes {
        "" => format!("i{bits}"),
        lanes => format!("<{lanes} x i{bits}>"),
    };
    let (given, wanted) = (ty(from.bits), ty(to.bits));

    let (mut body, mut value) = (String::new(), "%x".to_owned());
    let ([least, most], [low, high]) = (from.limits(), to.limits());
    for (is_needed, order, limit) in [(least < low, "lt", low), (most > high, "gt", high)] {
        if is_needed && name.contains("_sat") {
            let sign = if from.is_signed { 's' } else { 'u' };
            let limit = match parameter.lanes {
                "" => limit.to_string(),
                _ => format!("splat (i{} {limit})", from.bits),
            };
            body += &format!("  %is_{order} = icmp {sign}{order} {given} {value}, {limit}\n");
            body += &format!(
                "  %{order} = select {} %is_{order}, {given} {limit}, {given} {value}\n",
                ty(1)
            );
            value = format!("%{order}");
        }
    }
    if from.bits != to.bits {
        let widen = if from.is_signed { "sext" } else { "zext" };
        let op = if from.bits < to.bits { widen } else { "trunc" };
        body += &format!("  %result = {op} {given} {value} to {wanted}\n");
        value = "%result".to_owned();
    }
    let head = format!("define internal spir_func {wanted} {OWN}{symbol}({given} %x)");
    Some(format!("{head} {{\n{body}  ret {wanted} {value}\n}}\n"))
}
