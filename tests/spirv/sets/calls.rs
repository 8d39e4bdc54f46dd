//! Expands `builtins.txt` into a call for each type, width and variant.

use std::sync::LazyLock;

use crate::harness::case::read;
use crate::harness::compare::Tolerance;
use crate::harness::numbers::{Domain, Kind, SCALARS, Type};

pub struct Call {
    /// The type that the row's `$T` stands for.
    pub ty: Type,
    pub result: Type,
    pub operands: Vec<Operand>,
    pub expression: String,
    pub tolerance: Tolerance,
}

pub struct Operand {
    pub ty: Type,
    pub domain: Domain,
    /// For a pointer: its address space, and whether the memory is filled first.
    pub pointer: Option<(String, bool)>,
}

/// Every call. Those with `double` and those with `half` come last, each kind together.
pub static CALLS: LazyLock<Vec<Call>> = LazyLock::new(|| {
    let (mut calls, mut types) = (Vec::new(), Vec::new());
    for line in read("sets/builtins.txt").lines() {
        if let Some(heading) = line.strip_prefix('[') {
            types = heading_types(heading.trim_end_matches(']'));
        } else if !line.is_empty() && !line.starts_with('#') {
            for row in variants(line.into()) {
                calls.extend(types.iter().map(|&ty| Call::new(&row, ty)));
            }
        }
    }
    calls.sort_by_cached_key(Call::precisions);
    calls
});

fn heading_types(heading: &str) -> Vec<Type> {
    let (names, widths) = heading.split_once(": ").unwrap_or((heading, "1 2 3 4 8 16"));
    let widths: Vec<usize> = widths.split(' ').map(|lanes| lanes.parse().unwrap()).collect();
    let scalars = names.split(' ').flat_map(group).map(Type::parse);
    scalars.flat_map(|ty| widths.iter().map(move |&lanes| ty.with_lanes(lanes))).collect()
}

/// The scalar types that a word stands for.
fn group(word: &str) -> Vec<&str> {
    let fits = |name, kind| match word {
        "types" => true,
        "floats" => kind == Kind::Float,
        "integers" => kind != Kind::Float,
        "signed" => kind == Kind::Signed,
        "unsigned" => kind == Kind::Unsigned,
        _ => word == name,
    };
    let names: Vec<_> = SCALARS.iter().filter(|it| fits(it.0, it.1)).map(|it| it.0).collect();
    if names.is_empty() { vec![word] } else { names }
}

/// Expands each `{a,b}`, and each `{X=a,b}` with the `$X` that repeat its choice.
fn variants(row: String) -> Vec<String> {
    let Some((before, rest)) = row.split_once('{') else { return vec![row] };
    let (list, after) = rest.split_once('}').unwrap();
    let (letter, list) = match list.as_bytes() {
        [letter @ b'A'..=b'Z', b'=', ..] => (char::from(*letter), &list[2..]),
        _ => ('_', list),
    };
    let row = |choice| format!("{before}{choice}{after}").replace(&format!("${letter}"), choice);
    list.split(',').flat_map(group).flat_map(|choice| variants(row(choice))).collect()
}

impl Call {
    fn new(row: &str, ty: Type) -> Self {
        let suffix = if ty.lanes == 1 { String::new() } else { ty.lanes.to_string() };
        let signed = ty.with_kind(Kind::Signed);
        let truth = if ty.lanes == 1 { Type::parse("int") } else { signed };
        let wide = Type { size: (ty.size * 2).min(8), ..ty };
        let mut row = row.replace("$N", &suffix).replace("$L", &ty.lanes.to_string());
        for (name, ty) in [
            ("$T", ty),
            ("$S", ty.with_lanes(1)),
            ("$I", signed),
            ("$U", ty.with_kind(Kind::Unsigned)),
            ("$V", ty.with_kind(Kind::Unsigned).with_lanes(1)),
            ("$R", truth),
            ("$W", wide),
        ] {
            if row.contains(name) {
                row = row.replace(name, &ty.to_string());
            }
        }
        let mut fields = row.split(';').map(str::trim);
        let mut field = || fields.next().unwrap_or_default();
        Self {
            ty,
            result: Type::parse(field()),
            operands: field().split_whitespace().map(Operand::new).collect(),
            expression: field().into(),
            tolerance: Tolerance::parse(field()),
        }
    }

    /// Such as `ldexp(a, b) of float4, int`.
    pub fn name(&self) -> String {
        let operands = self.operands.iter().map(|operand| match &operand.pointer {
            Some((space, _)) => format!("{space} {}[]", operand.ty),
            None => operand.ty.to_string(),
        });
        format!("{} of {}", self.expression, operands.collect::<Vec<_>>().join(", "))
    }

    /// Whether it involves `half`, and whether `double`.
    pub fn precisions(&self) -> [bool; 2] {
        let types = || self.operands.iter().map(|it| it.ty).chain([self.ty, self.result]);
        [2, 8].map(|size| types().any(|ty| ty.kind == Kind::Float && ty.size == size))
    }

    /// Roughly what it costs a driver to build.
    pub fn weight(&self) -> usize {
        let approximate = matches!(self.tolerance, Tolerance::Ulps(ulps) if ulps > 0.0);
        if approximate || self.operands.iter().any(|it| it.pointer.is_some()) { 4 } else { 1 }
    }
}

impl Operand {
    fn new(text: &str) -> Self {
        let (text, domain) = text.split_once(':').unwrap_or((text, ""));
        let (space, ty) = text.split_once(['*', '&']).unwrap_or(("", text));
        Self {
            ty: Type::parse(ty),
            domain: Domain::parse(domain).unwrap_or(Domain::Any),
            pointer: (!space.is_empty()).then(|| (space.into(), text.contains('*'))),
        }
    }
}
