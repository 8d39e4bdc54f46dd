//! What new memory is made from.

use crate::{Context, Error, Queue, Result, core};

/// The context of a builder that was given one, or a queue, or both.
pub(crate) fn context_of<'a>(
    call: &str,
    context: Option<&'a Context>,
    queue: Option<&'a Queue>,
) -> Result<&'a core::Context> {
    match (context.map(Context::as_core), queue.map(|queue| queue.as_context())) {
        (None, None) => Err(Error::invalid(call, "give it a `queue` or a `context`")),
        (Some(given), Some(own)) if given != own => {
            Err(Error::invalid(call, "the queue is of another context"))
        }
        (Some(context), _) | (_, Some(context)) => Ok(context),
    }
}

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
