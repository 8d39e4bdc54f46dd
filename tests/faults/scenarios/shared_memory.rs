//! SVM and USM.

use futures::executor::block_on;
use ocl_dyn::flags::MemMigrationFlags;
use ocl_dyn::{Queue, Result, Svm, SvmKind};

use super::kernels;
use crate::step::same;

/// Every command, and then a drop and a free with commands pending.
fn use_kinds(queue: &Queue, mapped: SvmKind, other: SvmKind) -> Result<()> {
    let first = step!(Svm::<u32>::new(queue, mapped, 4));
    let second = step!(Svm::from_slice(queue, other, &[5; 4]));
    step!(first.cmd().fill(1, Some(1)).enq());
    step!(first.map_write(1..))[0] = 2;
    step!(first.cmd().migrate(MemMigrationFlags::empty()).enq());
    step!(first.copy(&second, None, Some(3)).enq());
    same(step!(second.read_async(vec![9; 4]).and_then(block_on)), [1, 2, 0, 5])?;

    let kernel = step!(kernels::add(queue));
    step!(kernel.set_indirect_memory(&[&second], &[]));
    // SAFETY: the kernel does nothing.
    step!(unsafe { kernel.launch((&first, 1_u32)) });
    drop((kernel, first, second));
    step!(Svm::from_slice(queue, mapped, &[1_u8]).and_then(Svm::free));
    Ok(())
}

pub fn coarse(queue: &Queue) -> Result<()> {
    use_kinds(queue, SvmKind::Coarse, SvmKind::Coarse)
}

pub fn fine(queue: &Queue) -> Result<()> {
    use_kinds(queue, SvmKind::Fine, SvmKind::FineAtomics)
}

pub fn unified(queue: &Queue) -> Result<()> {
    use_kinds(queue, SvmKind::UsmShared, SvmKind::UsmDevice)?;
    same(step!(step!(Svm::<u32>::new(queue, SvmKind::UsmHost, 2)).to_vec()), [0; 2])
}
