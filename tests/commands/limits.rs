//! Asking for more memory than a device has, which ends the process on some drivers.

use ocl_dyn::ErrorKind::InvalidInput;
use ocl_dyn::enums::{ImageChannelDataType, MemObjectType};
use ocl_dyn::{Buffer, BufferPool, Image, LocalMem, ProQue, Sequence};
use testkit::skip_on;

use crate::errors::assert_error;
use crate::setup::{bare, holding, lone_queue, pro_que};

#[test]
fn memory_of_an_absurd_size_is_an_error() {
    let (queue, len) = (lone_queue(), 1usize << (usize::BITS - 1).min(44));
    let buffer = Buffer::<u8>::builder().queue(queue.clone()).len(len).build();
    for result in [buffer, BufferPool::new(&queue).unwrap().create_buffer(len)] {
        assert!(result.unwrap_err().to_string().contains(&len.to_string()));
    }
    skip_on!(Nvidia: "may have room for the largest image");
    let image = Image::<f32>::builder().queue(queue).image_type(MemObjectType::Image3d);
    let image = image.channel_data_type(ImageChannelDataType::Float);
    assert!(image.dims((2048, 2048, 2048)).build().is_err());
}

#[test]
fn too_much_local_memory_is_refused_whenever_it_is_set() {
    let pro_que = pro_que(2);
    let (data, reverse) = (holding(&pro_que, &[1u32, 2]), bare(&pro_que, "reverse"));
    let limit = pro_que.device().local_mem_size().unwrap();
    // SAFETY: each of the two work-items has an element, in local memory too.
    let launch = |len| unsafe {
        reverse.cmd().local_work_size(2).launch((&data, LocalMem::<u32>::new(len)))
    };
    let words = ["`reverse`", "local memory", &limit.to_string()];
    for expected in [[2, 1], [1, 2]] {
        for _ in 0..2 {
            assert_error(launch(limit as usize), InvalidInput, &words);
        }
        assert_error(reverse.cmd().record(&mut Sequence::builder(&pro_que)), InvalidInput, &words);
        launch(2).unwrap();
        assert_eq!(data.to_vec().unwrap(), expected);
    }
}

#[test]
fn a_kernels_own_local_memory_counts_too() {
    skip_on!(Rusticl | Oclgrind: "runs it all the same");
    let queue = lone_queue();
    let half = queue.device().local_mem_size().unwrap() as usize / 2;
    let source = format!(
        "kernel void both(global uchar* data, local uchar* given) {{
            local volatile uchar own[{half}];
            own[*data] = given[*data] = 1;
            *data = own[0];
        }}"
    );
    let pro_que = ProQue::builder().src(source).dims(1).build().unwrap();
    let (data, both) = (holding(&pro_que, &[0u8]), bare(&pro_que, "both"));
    // SAFETY: the kernel uses the first element of each.
    let launch = |len| unsafe { both.launch((&data, LocalMem::<u8>::new(len))) };
    assert!(launch(2 * half).is_err());
    launch(half / 2).unwrap();
    assert_eq!(data.to_vec().unwrap(), [1]);
}
