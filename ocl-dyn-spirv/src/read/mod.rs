//! From bytes to checked code.

mod code;
mod grammar;
mod header;
mod structure;
mod typing;

pub(crate) use code::{Code, Id, Inst, string};
#[cfg(feature = "lowering")]
pub(crate) use grammar::visit_ids;

use crate::Result;
use crate::model::Model;

/// Runs every check, each relying on those before it.
pub(crate) fn read(bytes: &[u8]) -> Result<(Code, Model)> {
    let code = Code::new(header::words(bytes)?)?;
    header::check_environment(&code)?;
    structure::check(&code)?;
    let model = Model::new(&code, &Default::default())?;
    typing::check(&code, &model)?;
    Ok((code, model))
}
