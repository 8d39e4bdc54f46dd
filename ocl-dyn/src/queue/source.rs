//! What new memory is made from.

use crate::{Context, Queue};

/// The context of new memory, or a queue, which also becomes its default queue.
#[derive(Clone, Debug)]
pub enum QueCtx<'o> {
    /// A queue and its context.
    Queue(Queue),
    /// Only a context.
    Context(&'o Context),
}

impl QueCtx<'_> {
    /// The context.
    pub fn context_cloned(&self) -> Context {
        match self {
            Self::Queue(queue) => queue.context(),
            Self::Context(context) => (*context).clone(),
        }
    }
}

impl From<Queue> for QueCtx<'_> {
    fn from(queue: Queue) -> Self {
        Self::Queue(queue)
    }
}

impl From<&Queue> for QueCtx<'_> {
    fn from(queue: &Queue) -> Self {
        Self::Queue(queue.clone())
    }
}

impl<'o> From<&'o Context> for QueCtx<'o> {
    fn from(context: &'o Context) -> Self {
        Self::Context(context)
    }
}

impl From<QueCtx<'_>> for Option<Queue> {
    fn from(source: QueCtx<'_>) -> Self {
        match source {
            QueCtx::Queue(queue) => Some(queue),
            QueCtx::Context(_) => None,
        }
    }
}
