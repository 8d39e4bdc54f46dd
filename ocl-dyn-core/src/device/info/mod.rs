//! The `clGet*Info` queries: one table an object, one checked reader for all of them.

mod answer;
mod query;
mod table;

pub(crate) use answer::{Answer, Fault, code, optional_text, text};
pub use query::if_offered;
pub(crate) use query::{Query, query, query_bytes};
pub(crate) use table::{check_since, info_table, show};
