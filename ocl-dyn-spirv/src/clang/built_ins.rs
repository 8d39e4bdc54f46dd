//! Definitions of the built-in functions that clang's own back end gets wrong.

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
        let symbol = line.strip_prefix("declare ").and_then(function_in);
        match symbol.and_then(|it| conversion(it).or_else(|| aligned_halves(it, llvm))) {
            Some(defined) => {
                symbols.extend(symbol);
                text += &defined;
            }
            None => text.extend([line, "\n"]),
        }
    }
    let call = |line: &str| {
        let called = line.split_once(" call ").and_then(|(_, rest)| function_in(rest));
        match called.filter(|it| line.starts_with(' ') && symbols.contains(it)) {
            Some(_) => line.replacen('@', OWN, 1),
            None => line.to_owned(),
        }
    };
    text.split_inclusive('\n').map(call).collect()
}

/// The function that a declaration or a call names.
fn function_in(line: &str) -> Option<&str> {
    Some(line.split_once('@')?.1.split_once('(')?.0)
}

/// Clang 22 takes `vloada_half3` for `vload_half3`, whose offset counts in threes and not in fours.
fn aligned_halves(symbol: &str, llvm: &str) -> Option<String> {
    let parameters = symbol.strip_prefix("_Z12vloada_half3")?;
    let index = if parameters.starts_with('m') { "i64" } else { "i32" };
    let space = parameters.split_once("U3AS").map_or(Some("0"), |(_, rest)| rest.get(..1))?;
    let pointer = format!("ptr addrspace({space})");
    let plain = format!("@_Z11vload_half3{parameters}(");
    let text = format!(
        "define internal spir_func <3 x float> {OWN}{symbol}({index} %at, {pointer} %start) {{
           %halves = shl {index} %at, 2
           %first = getelementptr half, {pointer} %start, {index} %halves
           %result = call spir_func <3 x float> {plain}{index} 0, {pointer} %first)
           ret <3 x float> %result
         }}\n"
    );
    Some(if llvm.contains(&plain) {
        text
    } else {
        format!("declare spir_func <3 x float> {plain}{index}, {pointer})\n{text}")
    })
}

/// Clang 22 chooses the instruction for `convert_int(x)` by the sign of the result alone. So a negative
/// `char` is widened with zeros, and a large `uint` becomes a `ulong` with its top bits set.
fn conversion(symbol: &str) -> Option<String> {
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
