//! One queue's part of a pipeline: how a chunk goes to its device and back.

use std::slice;
use std::sync::Arc;

use super::PipelineChunk;
use super::host_pool::{Block, HostPool};
use crate::core::{StreamWay, Submission};
use crate::{Buffer, Event, EventList, InFlight, OclPrm, Queue, Result};

pub(super) struct Transfers<I: OclPrm, O: OclPrm> {
    pub(super) queue: Queue,
    /// A queue for each direction, since an in-order queue overlaps nothing.
    uploads: Queue,
    downloads: Queue,
    inputs: Arc<HostPool<I>>,
    outputs: Arc<HostPool<O>>,
    spare: Vec<(Buffer<I>, Buffer<O>)>,
}

/// A chunk on its way.
pub(super) struct Job<I: OclPrm, O: OclPrm> {
    /// The upload, the step and the download. Not every driver passes a failure down that chain.
    pub(super) events: EventList,
    /// Absent if it had ended when the job began.
    upload: Option<InFlight<Block<I>>>,
    download: InFlight<Block<O>>,
    buffers: (Buffer<I>, Buffer<O>),
}

impl<I: OclPrm, O: OclPrm> Transfers<I, O> {
    pub(super) fn new(queue: &Queue) -> Result<Self> {
        let another = || Queue::new(&queue.context(), queue.device(), None);
        Ok(Self {
            queue: queue.clone(),
            uploads: another()?,
            downloads: another()?,
            inputs: HostPool::new(queue),
            outputs: HostPool::new(queue),
            spare: Vec::new(),
        })
    }

    /// Enqueues the upload of `chunk`, whatever `step` does, and the download of `output_len`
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

        let upload = self.upload(chunk, &input)?;
        // Through this, a step whose commands are not tracked follows the upload too.
        let uploaded = upload.as_ref().map_or(&[][..], |it| slice::from_ref(it.event()));
        output.fill_with(
            Submission::on(&self.queue).after(Event::slice_as_core(uploaded)),
            0,
            output.size(),
            0u8,
        )?;
        let stepped = step(&self.queue, &input, &output)?;
        let download = output.cmd().queue(&self.downloads).ewait(&stepped).read_async(target)?;
        let events = upload
            .iter()
            .map(InFlight::event)
            .chain([&stepped, download.event()])
            .cloned()
            .collect();
        Ok(Job { events, upload, download, buffers })
    }

    /// Has `chunk` written to the idle buffer `to`. It is not used after this returns.
    fn upload(&self, chunk: &[I], to: &Buffer<I>) -> Result<Option<InFlight<Block<I>>>> {
        let queue = &self.uploads;
        if queue.stream_way(size_of_val(chunk))? == StreamWay::Staged {
            // This takes no longer than a copy of the chunk would.
            return to.write(chunk).queue(queue).enq().map(|()| None);
        }
        let mut source = self.inputs.take(chunk.len())?;
        queue.copy_on_host(chunk, source.as_mut())?;
        Ok(Some(to.cmd().queue(queue).write_async(source)?))
    }

    /// The result of a job. This does not block once its events have ended.
    pub(super) fn finish(&mut self, job: Job<I, O>) -> Result<PipelineChunk<O>> {
        if let Some(upload) = job.upload {
            self.inputs.put_back(upload.wait()?);
        }
        let result = self.outputs.lend(job.download.wait()?);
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
