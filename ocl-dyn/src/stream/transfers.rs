//! One queue's part of a pipeline: how a chunk goes to its device and back.

use std::sync::Arc;

use super::PipelineChunk;
use super::host_pool::HostPool;
use crate::core::Submission;
use crate::{Buffer, Event, EventList, InFlight, OclPrm, Queue, Result};

pub(super) struct Transfers<I: OclPrm, O: OclPrm> {
    pub(super) queue: Queue,
    /// A queue for each direction, since an in-order queue overlaps nothing.
    uploads: Queue,
    downloads: Queue,
    outputs: Arc<HostPool<O>>,
    spare: Vec<(Buffer<I>, Buffer<O>)>,
}

/// A chunk on its way.
pub(super) struct Job<I: OclPrm, O: OclPrm> {
    /// The step and the download. Not every driver passes a failure down that chain.
    pub(super) events: EventList,
    download: InFlight<Vec<O>>,
    buffers: (Buffer<I>, Buffer<O>),
}

impl<I: OclPrm, O: OclPrm> Transfers<I, O> {
    pub(super) fn new(queue: &Queue) -> Result<Self> {
        let another = || Queue::new(&queue.context(), queue.device(), None);
        Ok(Self {
            queue: queue.clone(),
            uploads: another()?,
            downloads: another()?,
            outputs: Arc::default(),
            spare: Vec::new(),
        })
    }

    /// Uploads `chunk`, and enqueues whatever `step` does, and the download of `output_len`
    /// elements.
    pub(super) fn start(
        &mut self,
        chunk: &[I],
        output_len: usize,
        step: impl FnOnce(&Queue, &Buffer<I>, &Buffer<O>) -> Result<Event>,
    ) -> Result<Job<I, O>> {
        let (input, output) = self.spare.pop().unzip();
        let buffers = (self.at_least(input, chunk.len())?, self.at_least(output, output_len)?);
        let (input, output) = (exactly(&buffers.0, chunk.len())?, exactly(&buffers.1, output_len)?);
        let target = self.outputs.take(output_len)?;

        // The buffer is idle, so this takes no longer than a copy of the chunk would.
        input.write(chunk).queue(&self.uploads).enq()?;
        output.fill_with(Submission::on(&self.queue), 0, output.size(), 0u8)?;
        let stepped = step(&self.queue, &input, &output)?;
        let download = output.cmd().queue(&self.downloads).ewait(&stepped).read_async(target)?;
        let events = EventList::from([&stepped, download.event()]);
        Ok(Job { events, download, buffers })
    }

    /// The result of a job. This does not block once its events have ended.
    pub(super) fn finish(&mut self, job: Job<I, O>) -> Result<PipelineChunk<O>> {
        let result = PipelineChunk::new(job.download.wait()?, Arc::downgrade(&self.outputs));
        self.spare.push(job.buffers);
        Ok(result)
    }

    fn at_least<T: OclPrm>(&self, spare: Option<Buffer<T>>, len: usize) -> Result<Buffer<T>> {
        match spare.filter(|buffer| buffer.len() >= len) {
            Some(buffer) => Ok(buffer),
            None => Buffer::builder().queue(self.queue.clone()).len(len).build(),
        }
    }
}

fn exactly<T: OclPrm>(buffer: &Buffer<T>, len: usize) -> Result<Buffer<T>> {
    if buffer.len() == len { Ok(buffer.clone()) } else { buffer.create_sub_buffer(None, 0, len) }
}
