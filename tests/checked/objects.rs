//! Sub-buffers, the pool, images and shared virtual memory.
#![forbid(unsafe_code)]

use ocl_dyn::enums::{AddressingMode, FilterMode, ImageChannelDataType, ImageChannelOrder};
use ocl_dyn::{BufferPool, ErrorKind, FaultKind, Image, ProQue, Sampler, Svm, SvmKind};

use crate::errors::assert_error;
use crate::setup::{PUT, SCALE, buffer, checked, fault_of, kernel};

#[test]
fn a_sub_buffer_ends_where_it_does() {
    let pro_que = checked(SCALE);
    let all = buffer(&pro_que, &[1f32; 4096]);
    let part = all.create_sub_buffer(None, 1024, 10).unwrap();
    kernel(&pro_que, "scale").cmd().global_work_size(64).run_with((&part, 2f32)).unwrap();
    assert_eq!(fault_of(all.to_vec()).len, Some(10));
    assert_eq!(all.to_vec().unwrap().iter().sum::<f32>(), 4106.0);
}

#[test]
fn a_pooled_buffer_ends_before_its_block_does() {
    let pro_que = checked(PUT);
    let (pool, kernel) = (BufferPool::new(pro_que.queue()).unwrap(), kernel(&pro_que, "put"));
    let (x, at) = (pool.create_buffer::<i32>(3).unwrap(), buffer(&pro_que, &[3]));
    kernel.run_with((&x, &at)).unwrap();
    drop((x, kernel));
    // The block's next user has nothing to do with the fault.
    assert_eq!(pool.create_buffer::<i32>(4).unwrap().to_vec().unwrap(), [0; 4]);
    assert_eq!(fault_of(pro_que.queue().finish()).len, Some(3));
}

fn image(pro_que: &ProQue) -> Image<f32> {
    let builder = Image::builder().queue(pro_que.queue().clone()).dims((4, 2));
    let builder = builder
        .channel_order(ImageChannelOrder::Rgba)
        .channel_data_type(ImageChannelDataType::Float);
    builder.copy_host_slice(&[1.0; 32]).build().unwrap()
}

#[test]
fn the_coordinates_of_pixels_are_checked() {
    let pro_que = checked(
        "kernel void plain(read_only image2d_t from, write_only image2d_t to, int x, int y) {
            write_imagef(to, (int2)(x, 0), 2 * read_imagef(from, (int2)(0, y)));
        }
        kernel void sampled(read_only image2d_t from, sampler_t how, global float* to) {
            *to = read_imagef(from, how, (float2)(1 << 20, -(1 << 20))).x;
        }",
    );
    let (from, to, plain) = (image(&pro_que), image(&pro_que), kernel(&pro_que, "plain"));
    let mut pixels = [0.0; 32];
    plain.run_with((&from, &to, 3, 1)).unwrap();
    to.read(&mut pixels).enq().unwrap();
    assert_eq!(pixels[12], 2.0);
    for (x, y, words) in
        [(4, 0, "wrote `to` at x = 4, but its size along x is 4"), (0, -1, "read `from` at y = -1")]
    {
        plain.run_with((&from, &to, x, y)).unwrap();
        assert!(fault_of(to.read(&mut pixels).enq()).to_string().contains(words));
    }

    let value = buffer(&pro_que, &[0f32]);
    for mode in [AddressingMode::None, AddressingMode::Repeat, AddressingMode::MirroredRepeat] {
        // PoCL refuses to make those that repeat.
        let sampler = match Sampler::new(pro_que.context(), false, mode, FilterMode::Nearest) {
            Err(_) if mode != AddressingMode::None => continue,
            made => made.unwrap(),
        };
        kernel(&pro_que, "sampled").run_with((&from, &sampler, &value)).unwrap();
        assert_eq!(value.to_vec().unwrap(), [1.0]);
    }
}

#[test]
fn an_image_has_the_pixels_that_the_kernel_takes() {
    let pro_que = checked(
        "kernel void k(read_only image2d_t from, global uint* to) { *to = read_imageui(from, (int2)0).x; }",
    );
    let result = kernel(&pro_que, "k").run_with((&image(&pro_que), &buffer(&pro_que, &[0u32])));
    assert_error(result, ErrorKind::InvalidInput, &["from", "takes them for integers"]);
}

#[test]
fn shared_memory_and_its_links_are_checked() {
    let pro_que = checked(
        "kernel void bump(global const ulong* link, int at) { *(global int*)link[at] += 1; }",
    );
    let has_svm = pro_que.device().supports_svm_kind(SvmKind::Coarse);
    testkit::require!(has_svm, "SVM", since "2.0", Rusticl | Oclgrind: "has none");
    let (queue, kernel) = (pro_que.queue(), kernel(&pro_que, "bump"));
    let counts = Svm::<i32>::new(queue, SvmKind::Coarse, 3).unwrap();
    let last = counts.address_of(2).unwrap();
    let link = Svm::from_slice(queue, SvmKind::Coarse, &[last, last + 4]).unwrap();
    kernel.run_with((&link, 0)).unwrap();
    fault_of(queue.finish());

    kernel.set_indirect_memory(&[], &[&counts]).unwrap();
    kernel.run_with((&link, 0)).unwrap();
    assert_eq!(*counts.map_read(..).unwrap(), [0, 0, 1]);
    kernel.run_with((&link, 1)).unwrap();
    assert_eq!(fault_of(counts.map_read(..).map(drop)).kind, FaultKind::OutOfBounds);
    kernel.run_with((&link, 2)).unwrap();
    assert!(
        fault_of(queue.finish()).to_string().contains("read link[2], but `link` has 2 elements")
    );
}
