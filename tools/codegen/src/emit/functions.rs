//! Functions: their pointer types, the tables that hold them, and the list that macros expand.

use super::each;
use crate::registry::{Command, Registry};

fn parameters(command: &Command) -> String {
    let list: Vec<_> = command.parameters.iter().map(|p| format!("{}: {}", p.name, p.ty)).collect();
    list.join(", ")
}

fn origin(command: &Command, registry: &Registry) -> String {
    let Command { name, since: (major, minor), .. } = command;
    match &command.extension {
        Some(extension) => format!("`{name}`, from `{extension}`.{}", registry.caveat(name)),
        None => format!("`{name}`, since OpenCL {major}.{minor}."),
    }
}

/// How a function is reached, as the `functions!` macro documents.
fn reach(command: &Command) -> &'static str {
    let is_gl = command.extension.as_deref() == Some("cl_khr_gl_sharing");
    match command.extension {
        None => "symbol",
        Some(_) if is_gl && !command.name.ends_with("KHR") => "symbol",
        Some(_) if is_gl => "wrapped",
        Some(_) if command.in_table => "slot",
        Some(_) => "lookup",
    }
}

pub fn pointers(registry: &Registry) -> String {
    let aliases = each(&registry.commands, |command| {
        let Command { name, returns, .. } = command;
        let returns = if returns == "()" { String::new() } else { format!(" -> {returns}") };
        format!(
            "/// A pointer to `{name}`.{}\npub type {name}_fn = unsafe extern \"system\" fn({}){returns};\n",
            registry.caveat(name),
            parameters(command)
        )
    });
    format!("use crate::*;\n\n{aliases}")
}

pub fn tables(registry: &Registry) -> String {
    let field = |command: &Command| {
        format!(
            "    /// {}\n    pub {1}: Option<{1}_fn>,\n",
            origin(command, registry),
            command.name
        )
    };
    let commands = &registry.commands;
    let slots = each(commands.iter().filter(|command| command.in_table), field);
    let extensions = each(commands.iter().filter(|command| command.extension.is_some()), field);
    let variants = each(commands, |command| {
        format!("    /// {}\n    {},\n", origin(command, registry), command.name)
    });
    format!(
        r#"use crate::*;

/// Names one core or extension function.
///
/// The order and numbers of the variants change as OpenCL grows. [`Self::name`] does not.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[non_exhaustive]
pub enum Function {{
{variants}}}

/// A table of functions, laid out as the `cl_icd_dispatch` of C. An absent function is `None`.
///
/// It displays as one line for each version, with the functions that are absent.
///
/// ```
/// use ocl_dyn_sys::{{Dispatch, Function, loading}};
///
/// let table = loading::library().map_or(Dispatch::EMPTY, |library| *library.table());
/// assert_eq!(table.has(Function::clFinish), table.clFinish.is_some());
/// print!("{{table}}");
/// ```
#[repr(C)]
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct Dispatch {{
{slots}}}

/// The extension functions of one platform. An absent function is `None`.
#[repr(C)]
#[derive(Clone, Copy)]
#[non_exhaustive]
pub struct ExtensionFunctions {{
{extensions}}}
"#
    )
}

pub fn list(registry: &Registry) -> String {
    let rows = each(&registry.commands, |command| {
        let Command { name, returns, since: (major, minor), extension, .. } = command;
        let gate = match command.since {
            (1, 0) => "all()".to_owned(),
            _ => format!("feature = \"opencl_version_{major}_{minor}\""),
        };
        format!(
            "    {} {name} {name}_fn [{major}, {minor}, {extension:?}, {gate}]\n        ({}) -> {returns};\n",
            reach(command),
            parameters(command)
        )
    });
    format!(
        r#"/// Expands `$each!` with one row for every function, in the order of `Function`:
///
/// `reach name pointer_type [major, minor, extension, cfg] (parameters) -> result;`
///
/// | Reach | Has a slot | Has a free function | Is a symbol of the library |
/// |---|---|---|---|
/// | `symbol` | yes | yes | yes |
/// | `wrapped` | yes | yes | no |
/// | `slot` | yes | no | no |
/// | `lookup` | no | no | no |
macro_rules! functions {{ ($each:ident) => {{ $each! {{
{rows}}} }} }}
"#
    )
}
