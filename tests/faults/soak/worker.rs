//! One thread of the soak, and what all of them use.

use std::sync::Arc;
use std::thread;
use std::time::{Duration, Instant};

use futures::FutureExt;
use futures::executor::block_on;
use ocl_dyn::{
    Buffer, BufferPool, CommandQueueProperties, Context, Error, Kernel, ProQue, Program, Queue,
    Result,
};

use super::operations::CHOSEN;

/// The length of every buffer.
pub const LEN: usize = 64;

pub struct Common {
    pub pro_que: ProQue,
    /// Adds its second argument to each element of its first, where kernels run.
    pub kernel: Kernel,
    /// The same, checked. It is absent where kernels do not run, since it could not fault.
    pub checked: Option<Kernel>,
    pub kernels_run: bool,
    /// All of its elements are equal after every command.
    pub buffer: Buffer<u32>,
    pub pool: BufferPool,
    any_order: Queue,
    /// Cloned into each thing that the library is to drop later.
    pub token: Arc<()>,
}

impl Common {
    pub fn new(kernels_run: bool) -> Result<Self> {
        let source =
            "kernel void add(global uint* data, uint by) { data[get_global_id(0)] += by; }";
        let pro_que = ProQue::builder().src(source).dims(LEN).build()?;
        let (device, mut properties) = (pro_que.device(), CommandQueueProperties::new());
        properties.set(properties.out_of_order(), device.supports_out_of_order_queues());
        let pool = BufferPool::new(&pro_que)?;
        pool.set_max_spare_bytes(16 * 4 * LEN);
        // It needs clang, which a run of other operations can do without.
        let is_used = CHOSEN.iter().any(|(name, _)| name.ends_with("_launch"));
        let checked = (kernels_run && is_used).then(|| {
            let program = Program::builder().src(source).checked().build(pro_que.context())?;
            Kernel::builder().program(&program).name("add").defer_args().build()
        });
        Ok(Self {
            checked: checked.transpose()?,
            pool,
            kernel: pro_que.kernel_builder("add").defer_args().build()?,
            kernels_run,
            buffer: pro_que.create_buffer()?,
            any_order: Queue::new(pro_que.context(), device, Some(properties))?,
            token: Arc::default(),
            pro_que,
        })
    }

    pub fn context(&self) -> &Context {
        self.pro_que.context()
    }

    pub fn new_queue(&self) -> Result<Queue> {
        Queue::new(self.context(), self.pro_que.device(), None)
    }

    /// Waits until the library has dropped the memory of every future, and has run every closure.
    pub fn await_lent_memory(&self, patience: Duration) {
        let start = Instant::now();
        while Arc::strong_count(&self.token) > 1 {
            assert!(
                start.elapsed() < patience,
                "{} are still held",
                Arc::strong_count(&self.token) - 1
            );
            thread::sleep(Duration::from_millis(1));
        }
    }
}

/// Host memory whose drop can be seen.
pub struct Lent {
    pub data: Vec<u32>,
    _token: Arc<()>,
}

impl AsRef<[u32]> for Lent {
    fn as_ref(&self) -> &[u32] {
        &self.data
    }
}

impl AsMut<[u32]> for Lent {
    fn as_mut(&mut self) -> &mut [u32] {
        &mut self.data
    }
}

pub struct Worker<'a> {
    pub common: &'a Common,
    pub own_queue: Queue,
    /// Each of its elements is `value`, once the commands so far have run.
    pub buffer: Buffer<u32>,
    pub value: u32,
    random: u64,
}

impl<'a> Worker<'a> {
    pub fn new(common: &'a Common, seed: u64) -> Result<Self> {
        let (own_queue, buffer) = (common.new_queue()?, common.pro_que.create_buffer()?);
        Ok(Self { common, own_queue, buffer, value: 0, random: seed })
    }

    pub fn work(&mut self, operations: usize) -> Result<()> {
        for _ in 0..operations {
            let (name, operation) = CHOSEN[self.below(CHOSEN.len())];
            let queues = [
                self.own_queue.clone(),
                self.common.pro_que.queue().clone(),
                self.common.any_order.clone(),
            ];
            let queue = &queues[self.below(6).saturating_sub(3)];
            operation(self, queue).map_err(|error| format!("{name}: {error}"))?;
        }
        self.check(&self.buffer.to_vec()?)
    }

    pub fn below(&mut self, limit: usize) -> usize {
        self.random = self.random.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (self.random >> 33) as usize % limit
    }

    /// Chooses the value that the next command gives to the buffer.
    pub fn next_value(&mut self) -> u32 {
        self.value = self.below(1 << 30) as u32;
        self.value
    }

    pub fn check(&self, data: &[u32]) -> Result<()> {
        crate::step::same(data, [self.value; LEN])
    }

    pub fn lend(&self, value: u32) -> Lent {
        Lent { data: vec![value; LEN], _token: self.common.token.clone() }
    }

    /// Awaits `future`, polls it once, or drops it at once. Gives its value if it came.
    pub fn await_or_drop<T, E: Into<Error>>(
        &mut self,
        future: impl Future<Output = std::result::Result<T, E>>,
    ) -> Result<Option<T>> {
        let output = match self.below(3) {
            0 => Some(block_on(future)),
            1 => future.now_or_never(),
            _ => None,
        };
        output.transpose().map_err(Into::into)
    }
}
