//! The window of chunks in flight, and its two faces: an iterator and a stream.

use std::borrow::Borrow;
use std::collections::VecDeque;
use std::pin::Pin;
use std::sync::Weak;
use std::task::{self, Poll, ready};
use std::{fmt, iter};

use futures_core::Stream;

use super::PipelineChunk;
use super::host_pool::Block;
use super::transfers::{Job, Transfers};
use crate::kernel::KernelCmd;
use crate::{Buffer, Error, Event, Kernel, OclPrm, Queue, Result};

/// One for each of uploading, computing, downloading, and the host's own work.
const IN_FLIGHT: usize = 4;

/// One chunk on a device, as a [`Pipeline`] hands it to its step.
#[derive(Debug)]
#[non_exhaustive]
pub struct PipelineStep<'s, I: OclPrm, O: OclPrm> {
    /// The chunk's position in the stream, from 0.
    pub index: usize,
    /// The queue to enqueue the work on. It is the default queue of both buffers.
    pub queue: &'s Queue,
    /// That queue's position among the pipeline's.
    pub queue_index: usize,
    /// The chunk's elements.
    pub input: &'s Buffer<I>,
    /// Zeros, which the step turns into the result.
    pub output: &'s Buffer<O>,
}

impl<'s, I: OclPrm, O: OclPrm> PipelineStep<'s, I, O> {
    /// A launch of `kernel` on the step's queue, with one work-item for each element of the input.
    pub fn cmd(&self, kernel: &'s Kernel) -> KernelCmd<'s> {
        kernel.cmd().queue(self.queue).global_work_size(self.input.len())
    }
}

type StepFn<'a, I, O> = dyn FnMut(PipelineStep<'_, I, O>) -> Result<Event> + Send + 'a;

/// Streams chunks of elements `I` through a kernel, and gives a [`PipelineChunk`] of elements `O`
/// for each, in order.
///
/// Several chunks are in flight, so that transfers overlap the kernel. No more are taken from the
/// source until a result is, which keeps memory flat. A chunk that fails gives an error in its
/// place, and the rest go on.
///
/// ```
/// use ocl_dyn::{Pipeline, PipelineStep, ProQue};
///
/// let source = "kernel void square(global const int* in, global long* out) {
///     size_t i = get_global_id(0);
///     out[i] = (long)in[i] * in[i];
/// }";
/// let pro_que = ProQue::builder().src(source).build()?;
/// let kernel = pro_que.kernel_builder("square").defer_args().build()?;
///
/// let pipeline = Pipeline::new([pro_que.queue()], |step: PipelineStep<i32, i64>| {
///     // SAFETY: there is one work-item for each element of both buffers.
///     unsafe { step.cmd(&kernel).launch_async((step.input, step.output)) }
/// })?;
///
/// let mut squares = Vec::new();
/// for chunk in pipeline.run([1, 2, 3, 4, 5].chunks(2)) {
///     squares.extend_from_slice(&chunk?);
/// }
/// assert_eq!(squares, [1, 4, 9, 16, 25]);
/// # Ok::<(), ocl_dyn::Error>(())
/// ```
#[must_use = "nothing is enqueued until `run` or `run_async`"]
pub struct Pipeline<'a, I: OclPrm, O: OclPrm> {
    queues: Vec<Transfers<I, O>>,
    step: Box<StepFn<'a, I, O>>,
    output_len: Box<dyn FnMut(usize) -> usize + Send + 'a>,
    in_flight: usize,
    /// The chunks that were taken and not yet given back, oldest first. An empty one has no job.
    window: VecDeque<Result<Option<Job<I, O>>>>,
    /// The index of the first of those.
    given: usize,
}

impl<'a, I: OclPrm, O: OclPrm> Pipeline<'a, I, O> {
    /// A pipeline whose `step` enqueues the work on one chunk, and returns the event of its last
    /// command.
    ///
    /// Chunks go to the `queues` in turn, so name a faster device's queue more than once. The
    /// queues may be of different contexts.
    pub fn new(
        queues: impl IntoIterator<Item: Borrow<Queue>>,
        step: impl FnMut(PipelineStep<'_, I, O>) -> Result<Event> + Send + 'a,
    ) -> Result<Self> {
        let queues = queues.into_iter().map(|queue| Transfers::new(queue.borrow()));
        let queues = queues.collect::<Result<Vec<_>>>()?;
        if queues.is_empty() {
            return Err(Error::invalid("Pipeline::new", "there is no queue; give it at least one"));
        }
        Ok(Self {
            queues,
            step: Box::new(step),
            output_len: Box::new(|len| len),
            in_flight: IN_FLIGHT,
            window: VecDeque::new(),
            given: 0,
        })
    }

    /// Keeps this many chunks in flight for each queue, and at least one. The default is 4.
    pub fn in_flight(self, chunks: usize) -> Self {
        Self { in_flight: chunks.max(1), ..self }
    }

    /// Sets the length of a result from that of its chunk. By default they are equal. An empty chunk
    /// always gives an empty result, with no step.
    pub fn output_len(self, len_for: impl FnMut(usize) -> usize + Send + 'a) -> Self {
        Self { output_len: Box::new(len_for), ..self }
    }

    /// The results of `chunks`, as an iterator that blocks. Each chunk is copied when it is taken,
    /// so it may be borrowed.
    pub fn run<C>(
        mut self,
        chunks: C,
    ) -> impl Iterator<Item = Result<PipelineChunk<O>>> + use<'a, I, O, C>
    where
        C: IntoIterator<Item: AsRef<[I]>>,
    {
        let mut chunks = chunks.into_iter().fuse();
        iter::from_fn(move || {
            chunks.by_ref().take(self.room()).for_each(|chunk| self.start(chunk.as_ref()));
            let ended = match self.window.front()? {
                Ok(Some(job)) => job.events.wait(),
                _ => Ok(()),
            };
            self.give(ended)
        })
    }

    /// Like [`run`](Self::run), from a stream to a stream. Results keep coming while `chunks` has
    /// none ready.
    pub fn run_async<C>(
        self,
        chunks: C,
    ) -> impl Stream<Item = Result<PipelineChunk<O>>> + Unpin + use<'a, I, O, C>
    where
        C: Stream<Item: AsRef<[I]>>,
    {
        Results { pipeline: self, chunks: Some(Box::pin(chunks)) }
    }

    fn room(&self) -> usize {
        self.in_flight.saturating_mul(self.queues.len()) - self.window.len()
    }

    fn start(&mut self, chunk: &[I]) {
        let index = self.given + self.window.len();
        let queue_index = index % self.queues.len();
        let job = (!chunk.is_empty()).then(|| {
            let output_len = (self.output_len)(chunk.len());
            self.queues[queue_index].start(chunk, output_len, |queue, input, output| {
                (self.step)(PipelineStep { index, queue, queue_index, input, output })
            })
        });
        self.window.push_back(job.transpose());
    }

    /// The oldest chunk's result, once its events have `ended`.
    fn give(&mut self, ended: Result<()>) -> Option<Result<PipelineChunk<O>>> {
        let (oldest, queue_index) = (self.window.pop_front()?, self.given % self.queues.len());
        self.given += 1;
        Some(ended.and(oldest).and_then(|job| match job {
            Some(job) => self.queues[queue_index].finish(job),
            None => Ok(PipelineChunk::new(Block::empty(), Weak::new())),
        }))
    }
}

impl<I: OclPrm, O: OclPrm> fmt::Debug for Pipeline<'_, I, O> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let queues: Vec<_> = self.queues.iter().map(|transfers| &transfers.queue).collect();
        let mut fields = f.debug_struct("Pipeline");
        fields.field("queues", &queues).field("in_flight", &self.in_flight).finish_non_exhaustive()
    }
}

struct Results<'a, I: OclPrm, O: OclPrm, C> {
    pipeline: Pipeline<'a, I, O>,
    /// `None` once it has ended.
    chunks: Option<Pin<Box<C>>>,
}

impl<I: OclPrm, O: OclPrm, C> Unpin for Results<'_, I, O, C> {}

impl<I: OclPrm, O: OclPrm, C: Stream<Item: AsRef<[I]>>> Stream for Results<'_, I, O, C> {
    type Item = Result<PipelineChunk<O>>;

    fn poll_next(self: Pin<&mut Self>, task: &mut task::Context<'_>) -> Poll<Option<Self::Item>> {
        let Self { pipeline, chunks } = self.get_mut();
        while let Some(source) = chunks.as_mut().filter(|_| pipeline.room() > 0) {
            match source.as_mut().poll_next(task) {
                Poll::Ready(Some(chunk)) => pipeline.start(chunk.as_ref()),
                Poll::Ready(None) => *chunks = None,
                Poll::Pending => break,
            }
        }
        let ended = match pipeline.window.front_mut() {
            Some(Ok(Some(job))) => ready!(Pin::new(&mut job.events).poll(task)),
            None if chunks.is_some() => return Poll::Pending,
            _ => Ok(()),
        };
        Poll::Ready(pipeline.give(ended))
    }
}
