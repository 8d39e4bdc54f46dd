//! Whether modules and specialization values make one program, on either route.

use std::collections::{BTreeMap, HashSet};

use crate::{Error, Module, Result, SpecValue};

/// Checks that no two of `modules` have a kernel of one name, and that each of `values` fits.
#[doc(hidden)]
pub fn check_program(modules: &[&Module], values: &BTreeMap<u32, SpecValue>) -> Result<()> {
    let mut seen = HashSet::new();
    let mut names = modules.iter().flat_map(|module| module.entry_points()).map(|it| &it.name);
    if let Some(name) = names.find(|&name| !seen.insert(name)) {
        return Err(Error::link(format!("two modules have a kernel {name:?}")));
    }
    values.iter().try_for_each(|(&id, value)| value.check(id, modules))
}
