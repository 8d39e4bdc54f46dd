//! Types and constants.

use std::collections::BTreeMap;

use super::each;
use crate::constant::Constant;
use crate::declaration::Declaration;
use crate::registry::{Registry, Struct};

pub fn types(registry: &Registry) -> String {
    let aliases = each(&registry.aliases, |Declaration { name, ty }| {
        let caveat = registry.caveat(name);
        format!("/// The C type `{name}`.{caveat}\npub type {name} = {ty};\n")
    });
    let structs = each(&registry.structs, |Struct { name, fields }| {
        let caveat = registry.caveat(name);
        let fields = each(fields, |Declaration { name, ty }| {
            format!(
                "    /// The C field `{}`.{caveat}\n    pub {name}: {ty},\n",
                name.trim_end_matches('_')
            )
        });
        format!(
            "\n/// The C struct `{name}`.{caveat}\n#[repr(C)]\n#[derive(Clone, Copy, Debug)]\n\
             pub struct {name} {{\n{fields}}}\n"
        )
    });
    format!("use crate::*;\n\n{aliases}{structs}")
}

pub fn constants(registry: &Registry) -> String {
    let constants = each(&registry.constants, |Constant { name, ty, value, origin, .. }| {
        let doc = match origin.strip_prefix("CL_VERSION_") {
            Some(version) => format!("Since OpenCL {}", version.replace('_', ".")),
            None if origin.is_empty() => "Reserved by the registry".to_owned(),
            None => format!("From `{origin}`"),
        };
        format!("/// {doc}.{}\npub const {name}: {ty} = {value};\n", registry.caveat(name))
    });
    format!("use crate::*;\n\n{constants}")
}

/// The constants of each C type, those of the core API first.
pub fn names(registry: &Registry) -> String {
    let mut groups = BTreeMap::<_, Vec<_>>::new();
    for constant in &registry.constants {
        if let Some(group) = &constant.group {
            groups.entry(group).or_default().push(constant);
        }
    }
    let groups = each(groups, |(group, mut constants)| {
        constants.sort_by_key(|constant| !constant.origin.starts_with("CL_VERSION_"));
        let is_bits = constants.iter().any(|constant| constant.value.starts_with("1 <<"));
        let names = each(constants, |constant| format!("        {}\n", constant.name));
        format!("    {group} {} {{\n{names}    }}\n", if is_bits { "Bits" } else { "Codes" })
    });
    format!("groups! {{\n{groups}}}\n")
}
