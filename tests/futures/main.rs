//! Awaiting events and transfers, closures as callbacks, and pipelines.

mod closures;
mod events;
mod fake_events;
mod fake_pipelines;
mod fake_transfers;
mod pipelines;
mod process;
mod tasks;
mod transfers;

use std::pin::pin;
use std::sync::{Arc, mpsc};
use std::task::{self, Poll, Wake, Waker};
use std::thread::{self, Thread};

use ocl_dyn::{Buffer, Context, Event, Kernel, PipelineStep, Program, Queue, Result};
use testkit::{Shared, within};

const SOURCE: &str = "
    kernel void add(global const int* input, global int* output, int step) {
        output[get_global_id(0)] += input[get_global_id(0)] + step;
    }";

/// The least that an executor can be. A lost wake-up is a hang, which fails the test.
fn block_on<F: Future>(future: F) -> F::Output {
    struct Unpark(Thread);

    impl Wake for Unpark {
        fn wake(self: Arc<Self>) {
            self.0.unpark();
        }
    }

    let (mut future, waker) = (pin!(future), Waker::from(Arc::new(Unpark(thread::current()))));
    within(30, || {
        loop {
            match future.as_mut().poll(&mut task::Context::from_waker(&waker)) {
                Poll::Ready(output) => return output,
                Poll::Pending => thread::park(),
            }
        }
    })
}

/// Polls once, and checks that `future` is not ready.
#[track_caller]
fn assert_pending(future: &mut (impl Future + Unpin)) {
    assert!(pin!(future).poll(&mut task::Context::from_waker(Waker::noop())).is_pending());
}

/// Awaits `future`, which must be pending until `release` runs after its first poll.
fn block_on_after<F: Future + Unpin>(mut future: F, release: impl FnOnce()) -> F::Output {
    let mut release = Some(release);
    block_on(std::future::poll_fn(|task| {
        let poll = pin!(&mut future).poll(task);
        if let Some(release) = release.take() {
            assert!(poll.is_pending());
            release();
        }
        poll
    }))
}

fn receive<T>(receiver: &mpsc::Receiver<T>) -> T {
    within(30, || receiver.recv().unwrap())
}

/// A queue in a context of its own, so that no other test's user events or failures reach it.
fn new_queue() -> Queue {
    let context = Context::builder().build().unwrap();
    Queue::new(&context, context.devices()[0], None).unwrap()
}

fn sibling(queue: &Queue) -> Queue {
    Queue::new(&queue.context(), queue.device(), None).unwrap()
}

fn buffer(queue: &Queue, values: &[i32]) -> Buffer<i32> {
    Buffer::builder().queue(queue.clone()).copy_host_slice(values).build().unwrap()
}

/// A fill with 7 that waits on a user event: that event, the fill's, and the buffer.
fn gated_fill(queue: &Queue) -> (Event, Event, Buffer<i32>) {
    let (gate, mut filled) = (Event::user(queue).unwrap(), Event::empty());
    let data = buffer(queue, &[0; 4]);
    data.cmd().fill(7, None).ewait(&gate).enew(&mut filled).enq().unwrap();
    (gate, filled, data)
}

/// The kernel `add`, and a queue of its context.
struct Adder {
    queue: Queue,
    kernel: Kernel,
}

impl Adder {
    fn new() -> Self {
        let queue = new_queue();
        let program = Program::builder().src(SOURCE).build(&queue.context()).unwrap();
        let kernel = Kernel::builder().program(&program).name("add").defer_args().build().unwrap();
        Self { queue, kernel }
    }

    fn shared() -> &'static Self {
        static ADDER: Shared<Adder> = Shared::new(Adder::new);
        &ADDER
    }

    /// Adds `input` and `step` to `output`, on the default queue of `output`.
    fn launch(&self, input: &Buffer<i32>, output: &Buffer<i32>, step: i32) -> Result<Event> {
        let cmd = self.kernel.cmd().queue(output.default_queue().unwrap());
        let cmd = cmd.global_work_size(input.len().min(output.len())).local_work_size(1);
        // SAFETY: each work-item has its own element in both buffers.
        unsafe { cmd.launch_async((input, output, step)) }
    }

    /// A pipeline's step that adds the chunk's index to its elements.
    fn step(&self) -> impl FnMut(PipelineStep<i32, i32>) -> Result<Event> {
        |step| self.launch(step.input, step.output, step.index as i32)
    }
}

/// Host memory that sends its contents when it is dropped.
struct Telling(Vec<i32>, mpsc::Sender<Vec<i32>>);

impl Telling {
    fn new(len: usize) -> (Self, mpsc::Receiver<Vec<i32>>) {
        let (sender, receiver) = mpsc::channel();
        (Self(vec![0; len], sender), receiver)
    }
}

impl AsMut<[i32]> for Telling {
    fn as_mut(&mut self) -> &mut [i32] {
        &mut self.0
    }
}

impl Drop for Telling {
    fn drop(&mut self) {
        let _ = self.1.send(std::mem::take(&mut self.0));
    }
}
