//! A tokio service in which many tasks share one device, one queue and one kernel.

use std::sync::Arc;

use ocl_dyn::{Buffer, Context, Kernel, Program, Queue, Result};
use tokio::sync::Semaphore;
use tokio::task::JoinSet;

const SOURCE: &str = "
    kernel void scale(global int* data, int factor) {
        data[get_global_id(0)] *= factor;
    }";
const CLIENTS: i32 = 200;

struct Service {
    queue: Queue,
    scale: Kernel,
    /// Bounds the device memory that requests hold at one time.
    admission: Semaphore,
}

impl Service {
    async fn start() -> Result<Self> {
        let context = Context::builder().build()?;
        let queue = Queue::new(&context, context.devices()[0], None)?;
        let program = Program::builder().src(SOURCE).build_async(&context).await?;
        let scale = Kernel::builder().program(&program).name("scale").defer_args().build()?;
        Ok(Self { queue, scale, admission: Semaphore::new(16) })
    }

    /// A client may drop this future at any point: the memory outlives the commands that use it.
    async fn scale(&self, values: Vec<i32>, factor: i32) -> Result<Vec<i32>> {
        let _admitted = self.admission.acquire().await.map_err(|error| error.to_string())?;
        let data = Buffer::<i32>::builder().queue(self.queue.clone()).len(values.len()).build()?;

        let values = data.write_async(values)?.await?;
        let cmd = self.scale.cmd().queue(&self.queue).global_work_size(data.len());
        // SAFETY: there is one work-item for each element. No other task can change the arguments
        // in between, since this call both sets them and launches.
        unsafe { cmd.launch_async((&data, factor)) }?.await?;
        Ok(data.read_async(values)?.await?)
    }
}

async fn serve() -> Result<()> {
    let service = Arc::new(Service::start().await?);

    let mut clients = JoinSet::new();
    for client in 0..CLIENTS {
        let service = service.clone();
        clients.spawn(async move {
            let answer = service.scale((0..64).collect(), client).await?;
            assert!(answer.into_iter().eq((0..64).map(|n| n * client)), "client {client}");
            Ok(())
        });
    }
    clients.join_all().await.into_iter().collect::<Result<()>>()?;

    // A bad request is an error for its client alone.
    assert!(service.scale(Vec::new(), 1).await.is_err());
    assert_eq!(service.scale(vec![21; 64], 2).await?, [42; 64]);
    println!("{CLIENTS} clients got the right answer from {}", service.queue.device().name()?);
    Ok(())
}

fn main() -> Result<()> {
    // Oclgrind, a simulator, is not thread-safe. Every other driver takes any number of workers.
    let is_oclgrind = ocl_dyn::Platform::try_default()?.name()? == "Oclgrind";
    let mut runtime = match is_oclgrind {
        true => tokio::runtime::Builder::new_current_thread(),
        false => tokio::runtime::Builder::new_multi_thread(),
    };
    runtime.build()?.block_on(serve())
}
