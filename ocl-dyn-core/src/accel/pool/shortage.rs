//! Giving the pools' spare memory back when a device runs out.

use std::sync::{Arc, Weak};

use parking_lot::Mutex;

use super::handle::Shared;
use super::spares::Block;
use crate::base::{Error, ErrorKind, Result};
use crate::device::Context;
use crate::order::hooks::SpareMemory;

/// Every pool of the process, since contexts compete for their devices' memory.
static POOLS: Mutex<Vec<Weak<Shared>>> = Mutex::new(Vec::new());

pub(super) fn register(pool: &Arc<Shared>) {
    let mut pools = POOLS.lock();
    pools.retain(|pool| pool.strong_count() != 0);
    pools.push(Arc::downgrade(pool));
}

/// If `error` is a lack of memory, takes the spare blocks of the pools on the devices of `context`.
fn surrender(context: &Context, error: &Error) -> Vec<Block> {
    if error.kind() != ErrorKind::OutOfMemory {
        return Vec::new();
    }
    let pools: Vec<_> = POOLS.lock().iter().filter_map(Weak::upgrade).collect();
    let competes = |pool: &&Arc<Shared>| {
        pool.context.device_ids().iter().any(|device| context.device_ids().contains(device))
    };
    pools.iter().filter(competes).flat_map(|pool| pool.surrender()).collect()
}

impl SpareMemory for Context {
    #[cold]
    fn free_spare_memory(&self, error: &Error) -> bool {
        !surrender(self, error).is_empty()
    }

    fn allocate_or_retry<T>(&self, mut allocate: impl FnMut() -> Result<T>) -> Result<T> {
        allocate().or_else(|error| {
            let blocks = surrender(self, &error);
            if blocks.is_empty() {
                return Err(error);
            }
            // A driver frees a block only after its commands.
            blocks.into_iter().for_each(|block| block.leftover.wait());
            allocate()
        })
    }
}
