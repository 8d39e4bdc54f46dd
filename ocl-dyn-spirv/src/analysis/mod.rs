//! What the lowering must know of whole functions and programs. Nothing here writes C.

pub(crate) mod call_graph;
pub(crate) mod flow;
pub(crate) mod link;
pub(crate) mod mangling;
pub(crate) mod offsets;
pub(crate) mod records;
pub(crate) mod slots;
pub(crate) mod spaces;
pub(crate) mod strings;

use self::link::Symbols;
use crate::model::Model;
use crate::read::Code;

/// What the analysis looks up.
#[derive(Clone, Copy)]
pub(crate) struct Program<'a> {
    pub code: &'a Code,
    pub model: &'a Model,
    pub symbols: &'a Symbols,
}
