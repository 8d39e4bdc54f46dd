//! The types of parameters, as clang's debug information describes them.

use std::collections::{BTreeMap, HashMap};

use ocl_dyn::spirv::{EntryPoint, ParameterKind};

use super::Found;
use super::metadata::{Metadata, Node};
use crate::interface::{Field, MAX_DEPTH, Number, Struct, Type, TypeId, Types, too_deep};

type Numbered<'n, 'a> = (u32, &'n Node<'a>);

pub(super) struct DebugInfo<'a> {
    metadata: Metadata<'a>,
    /// The variables that are the parameters of each kernel, by their places.
    parameters: HashMap<String, BTreeMap<u64, u32>>,
    /// The alphabetically first of the typedefs that were declared with each type.
    typedefs: HashMap<u32, String>,
    known: HashMap<u32, TypeId>,
}

impl<'a> DebugInfo<'a> {
    pub fn new(llvm: &'a str) -> Self {
        let metadata = Metadata::parse(llvm);
        let (mut parameters, mut typedefs) = (HashMap::<_, BTreeMap<_, _>>::new(), HashMap::new());
        for (&number, node) in &metadata.0 {
            if node.field("tag") == Some("DW_TAG_typedef")
                && let Some(((named, _), name)) =
                    unqualified(&metadata, node, "baseType").zip(node.name())
                && typedefs.get(&named).is_none_or(|known| name < *known)
            {
                typedefs.insert(named, name);
            }
            // A helper that overloads a kernel's name has another name for the linker.
            if node.kind == "DILocalVariable"
                && let place @ 1.. = node.number("arg")
                && let Some((_, function)) = metadata.follow(node, "scope")
                && let Some(name) = function.text("linkageName").or_else(|| function.name())
            {
                parameters.entry(name).or_default().insert(place - 1, number);
            }
        }
        Self { metadata, parameters, typedefs, known: HashMap::new() }
    }

    /// `None` if the kernel's parameters are not described.
    pub fn parameters(&mut self, entry: &EntryPoint, types: &mut Types) -> Option<Vec<Found>> {
        let Self { metadata, parameters, typedefs, known } = self;
        let mut reader = Reader { metadata, typedefs, known, types };
        let all = entry.parameters.iter().zip(0..).map(|(parameter, place)| {
            let variable = &metadata.0[parameters.get(&entry.name)?.get(&place)?];
            let ty = match (parameter.kind, reader.bare(variable, "type")) {
                (ParameterKind::Value { .. }, ty) => ty,
                (ParameterKind::Pointer { .. }, Some((_, pointer))) => {
                    reader.bare(pointer, "baseType")
                }
                _ => None,
            };
            let ty = ty.filter(|(_, node)| !node.has_flag("DIFlagFwdDecl"));
            let hint = format!("{}_{}", entry.name, variable.name().unwrap_or_default());
            Some((variable.name(), ty.map(|ty| reader.read(ty, &hint, 0)).transpose()))
        });
        all.collect()
    }
}

struct Reader<'n, 'a> {
    metadata: &'n Metadata<'a>,
    typedefs: &'n HashMap<u32, String>,
    known: &'n mut HashMap<u32, TypeId>,
    types: &'n mut Types,
}

impl<'n, 'a> Reader<'n, 'a> {
    /// The type in the field `name` of `node`, without typedefs and qualifiers. An enum is its
    /// integer, and `void` is `None`.
    fn bare(&self, node: &Node<'_>, name: &str) -> Option<Numbered<'n, 'a>> {
        let mut ty = unqualified(self.metadata, node, name)?;
        while let Some("typedef" | "enumeration_type") = tag(ty.1) {
            ty = unqualified(self.metadata, ty.1, "baseType")?;
        }
        Some(ty)
    }

    /// The type that `node` is made from. `hint` names a struct that has no name.
    fn base(&mut self, node: &Node<'_>, hint: &str, depth: u32) -> Result<TypeId, String> {
        self.read(
            self.bare(node, "baseType").ok_or("has a part of no known type")?,
            hint,
            depth + 1,
        )
    }

    fn read(
        &mut self,
        (number, node): Numbered<'_, '_>,
        hint: &str,
        depth: u32,
    ) -> Result<TypeId, String> {
        if let Some(&known) = self.known.get(&number) {
            return Ok(known);
        }
        let id = match tag(node) {
            _ if depth > MAX_DEPTH => Err(too_deep()),
            None | Some("pointer_type") => self.number(node, 1),
            Some("array_type") => self.array(node, hint, depth),
            Some("structure_type" | "class_type" | "union_type") => {
                let name = node.name().or_else(|| self.typedefs.get(&number).cloned());
                self.record(node, name.unwrap_or_else(|| hint.into()), depth)
            }
            Some(other) => Err(format!("has a `{other}`")),
        }?;
        self.known.insert(number, id);
        Ok(id)
    }

    /// A `bool` and a pointer are unsigned integers.
    fn number(&mut self, node: &Node<'_>, lanes: u64) -> Result<TypeId, String> {
        let kind = match node.field("encoding") {
            Some("DW_ATE_float") => Number::Float,
            Some("DW_ATE_signed" | "DW_ATE_signed_char") => Number::Signed,
            _ => Number::Unsigned,
        };
        self.types.number(kind, node.number("size"), lanes)
    }

    fn array(&mut self, node: &Node<'_>, hint: &str, depth: u32) -> Result<TypeId, String> {
        let lens: Vec<_> =
            self.metadata.list(node, "elements").map(|it| it.number("count")).collect();
        match (&lens[..], self.bare(node, "baseType")) {
            (&[lanes], Some((_, lane))) if node.has_flag("DIFlagVector") => {
                self.number(lane, lanes)
            }
            _ => {
                let element = self.base(node, hint, depth)?;
                lens.iter().try_rfold(element, |ty, &len| self.types.add(Type::Array(ty, len)))
            }
        }
    }

    fn record(&mut self, node: &Node<'_>, name: String, depth: u32) -> Result<TypeId, String> {
        let (size, is_union) = (node.number("size") / 8, tag(node) == Some("union_type"));
        let members = self.metadata.list(node, "elements");
        let declared_align =
            members.fold(node.number("align"), |all, it| all.max(it.number("align"))) / 8;
        let mut fields = Vec::new();
        if is_union {
            let byte = self.types.number(Number::Unsigned, 8, 1)?;
            fields.push(Field {
                name: "bytes".into(),
                offset: 0,
                ty: self.types.add(Type::Array(byte, size))?,
            });
        }
        let is_data = |it: &&Node<'_>| {
            matches!(tag(it), Some("member" | "inheritance"))
                && !it.has_flag("DIFlagStaticMember")
                && !is_union
        };
        for member in self.metadata.list(node, "elements").filter(is_data) {
            let own = member.name().unwrap_or_else(|| format!("field{}", fields.len()));
            if member.has_flag("DIFlagBitField") {
                return Err(format!("has the bit-field `{own}`"));
            }
            let ty = self.base(member, &format!("{name}_{own}"), depth)?;
            fields.push(Field { name: own, offset: member.number("offset") / 8, ty });
        }
        self.types.add(Type::Struct(Struct { name, size, fields, is_union, declared_align }))
    }
}

/// The type in the field `name` of `node`, without `const` and its kin.
fn unqualified<'n, 'a>(
    metadata: &'n Metadata<'a>,
    node: &Node<'_>,
    name: &str,
) -> Option<Numbered<'n, 'a>> {
    let mut ty = metadata.follow(node, name)?;
    while let Some("const_type" | "volatile_type" | "restrict_type" | "atomic_type") = tag(ty.1) {
        ty = metadata.follow(ty.1, "baseType")?;
    }
    Some(ty)
}

/// `None` for a number.
fn tag<'a>(node: &Node<'a>) -> Option<&'a str> {
    node.field("tag")?.strip_prefix("DW_TAG_")
}
