//! Values that come back from the device.

use std::fmt;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use ocl_dyn::core::{Error, Mem};
use ocl_dyn::{Buffer, InFlight, Result};

use crate::launch::Device;

/// The members of a sum.
type Words = [u64; 2];
type Finish<R> = Box<dyn FnOnce(Words) -> Result<R> + Send + Sync>;

/// The last sum in a buffer, and how to make a result of it.
pub(crate) struct Answer<R> {
    sums: Buffer<u64>,
    words: usize,
    finish: Finish<R>,
}

impl<R> Answer<R> {
    pub fn new(
        device: Device<'_>,
        sums: Mem,
        words: usize,
        finish: impl FnOnce(Words) -> Result<R> + Send + Sync + 'static,
    ) -> Result<Self> {
        Ok(Self { sums: device.buffer(sums)?, words, finish: Box::new(finish) })
    }

    pub fn map<S>(self, change: impl FnOnce(R) -> S + Send + Sync + 'static) -> Answer<S>
    where
        R: 'static,
    {
        let Self { sums, words, finish } = self;
        Answer { sums, words, finish: Box::new(|words| finish(words).map(change)) }
    }

    pub fn wait(self) -> Result<R> {
        let mut words = Words::default();
        self.sums.read(&mut words[..self.words]).offset(self.sums.len() - self.words).enq()?;
        (self.finish)(words)
    }

    pub fn start(self) -> Result<Pending<R>> {
        let read =
            self.sums.cmd().offset(self.sums.len() - self.words).read_async(vec![0; self.words])?;
        Ok(Pending { read, finish: Some(self.finish) })
    }
}

/// The future of a result. The work has been enqueued, and runs whether or not this is polled.
#[must_use = "the result comes from awaiting it"]
pub struct Pending<R> {
    read: InFlight<Vec<u64>>,
    finish: Option<Finish<R>>,
}

impl<R> Future for Pending<R> {
    type Output = Result<R>;

    fn poll(mut self: Pin<&mut Self>, task: &mut Context<'_>) -> Poll<Result<R>> {
        let read = ready!(Pin::new(&mut self.read).poll(task))?;
        let finish = self
            .finish
            .take()
            .ok_or_else(|| Error::invalid("Pending", "it has given its result already"))?;
        Poll::Ready(finish([0, 1].map(|at| read.get(at).copied().unwrap_or(0))))
    }
}

impl<R> fmt::Debug for Pending<R> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Pending").field(self.read.event()).finish()
    }
}
