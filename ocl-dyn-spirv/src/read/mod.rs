//! From bytes to checked code.

mod code;
mod flow;
mod grammar;
mod header;
mod id_map;
mod structure;
mod table;
mod typing;

pub(crate) use code::{Code, Id, Inst, string};
pub(crate) use grammar::ids;
pub(crate) use id_map::IdMap;
#[cfg(feature = "lowering")]
pub(crate) use {
    code::{CLANG, HEADER_WORDS},
    flow::{Flow, dominators},
    grammar::{memory_operand_words, visit_ids},
    typing::check as check_types,
};

use crate::Result;
use crate::model::Model;

/// Runs every check, each relying on those before it.
pub(crate) fn read(bytes: &[u8]) -> Result<(Code, Model)> {
    let code = Code::new(header::words(bytes)?)?;
    header::check_environment(&code)?;
    structure::check(&code)?;
    let model = Model::new(&code, &Default::default())?;
    typing::check(&code, &model)?;
    flow::check(&code)?;
    Ok((code, model))
}
