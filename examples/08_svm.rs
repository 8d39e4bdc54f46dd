//! Builds linked lists on the host, and has a kernel walk them. In shared virtual memory an address
//! means the same on both sides, so the links need no translation.

use ocl_dyn::{OclStruct, ProQue, Svm, SvmKind, ocl_struct};

ocl_struct! {
    struct Node {
        // The address of the next node, or 0.
        next: u64,
        value: u64,
    }
}

const KERNEL: &str = "
    __kernel void sum_lists(__global const ulong* heads, __global ulong* sums) {
        ulong sum = 0;
        for (ulong link = heads[get_global_id(0)]; link != 0; ) {
            __global const Node* node = (__global const Node*)link;
            sum += node->value;
            link = node->next;
        }
        sums[get_global_id(0)] = sum;
    }";

const LISTS: usize = 16;
const NODES: usize = 1000;

fn main() -> ocl_dyn::Result<()> {
    let pro_que = ProQue::builder().src(Node::typedef() + KERNEL).dims(LISTS).build()?;
    let (queue, kind) = (pro_que.queue(), SvmKind::Coarse);
    if !pro_que.device().supports_svm_kind(kind) {
        println!("{} has no shared virtual memory", pro_que.device().name()?);
        return Ok(());
    }
    let nodes = Svm::<Node>::new(queue, kind, NODES)?;
    let (heads, sums) =
        (Svm::<u64>::new(queue, kind, LISTS)?, Svm::<u64>::new(queue, kind, LISTS)?);

    // The host reaches the memory through guards. Each number goes to the front of one list.
    let mut expected = [0; LISTS];
    {
        let (mut pool, mut fronts) = (nodes.map_discard(..)?, heads.map_discard(..)?);
        for index in 0..NODES {
            let (list, value) = (index * index % LISTS, index as u64);
            pool[index] = Node { next: fronts[list], value };
            fronts[list] = nodes.address_of(index)?;
            expected[list] += value;
        }
    }

    // The nodes are no argument, so the kernel is told that it reads them.
    let kernel = pro_que.kernel_builder("sum_lists").arg(&heads).arg(&sums).build()?;
    kernel.set_indirect_memory(&[&nodes], &[])?;
    // SAFETY: each work-item has a head and a sum, and every link is 0 or a declared node.
    unsafe { kernel.enq()? };

    let sums = sums.map_read(..)?;
    assert_eq!(*sums, expected);
    println!("the lists add up to {:?}", &sums[..]);
    Ok(())
}
