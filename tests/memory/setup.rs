//! What the tests of this suite share.

use ocl_dyn::{Buffer, Context, ErrorKind, OclPrm, Queue, SvmKind};
use testkit::{Driver, Shared, driver};

static CONTEXT: Shared<Context> = Shared::new(|| Context::builder().build().unwrap());

pub fn queue_in(context: &Context) -> Queue {
    Queue::new(context, context.devices()[0], None).unwrap()
}

pub fn queue() -> Queue {
    queue_in(&CONTEXT)
}

/// A queue in a context of its own, for a test whose user events must hold up no other test.
pub fn lone_queue() -> Queue {
    queue_in(&Context::builder().build().unwrap())
}

pub fn holding<T: OclPrm>(queue: &Queue, data: &[T]) -> Buffer<T> {
    Buffer::builder().queue(queue.clone()).copy_host_slice(data).build().unwrap()
}

pub fn zeros<T: OclPrm>(queue: &Queue, len: usize) -> Buffer<T> {
    Buffer::builder().queue(queue.clone()).len(len).build().unwrap()
}

/// Repeats `attempt` while it conflicts with a map that another thread is to end.
pub fn once_unmapped<T>(attempt: impl Fn() -> ocl_dyn::Result<T>) -> T {
    loop {
        match attempt() {
            Err(error) if error.kind() == ErrorKind::Mapped => std::thread::yield_now(),
            result => return result.unwrap(),
        }
    }
}

/// The kinds of shared memory that the device has. A known driver must have all that it should.
pub fn kinds(queue: &Queue) -> Vec<SvmKind> {
    let has = |kind: &SvmKind| queue.device().supports_svm_kind(*kind);
    let kinds: Vec<_> = SvmKind::ALL.iter().copied().filter(has).collect();
    let expected = match driver() {
        Driver::Intel | Driver::Pocl7 => 6,
        Driver::Pocl => 3,
        Driver::Nvidia => 1,
        _ => 0,
    };
    assert!(kinds.is_empty() || kinds.len() >= expected, "{kinds:?}");
    kinds
}

/// Those of [`kinds`] that can be mapped.
pub fn mappable(queue: &Queue) -> impl Iterator<Item = SvmKind> + use<> {
    kinds(queue).into_iter().filter(|&kind| kind != SvmKind::UsmDevice)
}

/// A new [`queue`], or the declared skip of a device without SVM.
macro_rules! svm_queue {
    () => {
        $crate::setup::svm_queue!($crate::setup::queue())
    };
    ($queue:expr) => {{
        let queue = $queue;
        let has_svm = queue.device().supports_svm();
        testkit::require!(has_svm, "SVM", since "2.0", Rusticl: "has none", Oclgrind: "is OpenCL 1.2");
        queue
    }};
}
pub(crate) use svm_queue;
