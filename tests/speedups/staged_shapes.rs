//! Boxes, images and shared memory through the pinned ring.

use ocl_dyn::core::OpenclVersion;
use ocl_dyn::enums::{ImageChannelDataType, ImageChannelOrder, MemObjectType};
use ocl_dyn::{Buffer, Image};
use testkit::require;

use crate::setup::{numbers, staged, staging_queue};

/// The index of each element of a box at `origin`, in memory with these `pitches`.
fn indices(
    origin: [usize; 3],
    size: [usize; 3],
    pitches: [usize; 2],
) -> impl Iterator<Item = usize> {
    (0..size.iter().product()).map(move |at: usize| {
        let [x, y, z] = [at % size[0], at / size[0] % size[1], at / size[0] / size[1]];
        origin[0] + x + (origin[1] + y) * pitches[0] + (origin[2] + z) * pitches[1]
    })
}

#[test]
fn a_box_is_cut_by_slices_by_rows_or_inside_a_row() {
    let queue = staging_queue();
    for size @ [width, rows, slices] in [[37, 41, 53], [1001, 39, 2], [35_001, 2, 1]] {
        let (own, host) = ([3, 1, 1], [1, 2, 0]);
        let pitches = |[x, y]: [usize; 2]| [width + x, (width + x) * (rows + y)];
        let ([own_row, own_slice], [row, slice]) = (pitches([5, 1]), pitches([2, 3]));
        let data = Vec::from_iter(numbers(slice * slices, 0).iter().map(|it| (it >> 24) as u8));
        let (mut expected, mut returned) = (vec![0; own_slice * (slices + 1)], vec![9; data.len()]);
        for (to, from) in
            indices(own, size, [own_row, own_slice]).zip(indices(host, size, [row, slice]))
        {
            (expected[to], returned[from]) = (data[from], data[from]);
        }

        let buffer =
            Buffer::<u8>::builder().queue(queue.clone()).len(expected.len()).build().unwrap();
        let mut back = vec![9; data.len()];
        let ((), bytes) = staged(&queue, || {
            buffer
                .write(&data)
                .rect(own, host, size, own_row, own_slice, row, slice)
                .enq()
                .unwrap();
            buffer
                .read(&mut back)
                .rect(own, host, size, own_row, own_slice, row, slice)
                .enq()
                .unwrap();
        });
        assert_eq!(bytes, 2 * width * rows * slices);
        assert!(buffer.to_vec().unwrap() == expected && back == returned, "{size:?}");
    }
}

#[test]
fn a_part_of_an_image_arrives_and_the_rest_stays_zero() {
    let queue = staging_queue();
    require!(queue.device().image_support().unwrap(), "images");
    for (kind, dims, origin, size) in [
        (MemObjectType::Image2d, [4200, 9, 1], [3, 2, 0], [4190, 6, 1]),
        (MemObjectType::Image2d, [131, 203, 1], [1, 2, 0], [129, 200, 1]),
        (MemObjectType::Image3d, [33, 31, 29], [1, 2, 3], [31, 28, 25]),
        (MemObjectType::Image2dArray, [90, 70, 5], [1, 2, 1], [88, 67, 4]),
    ] {
        if kind == MemObjectType::Image2dArray {
            let has_arrays = queue.context().effective_version() >= OpenclVersion::V1_2;
            require!(has_arrays, "arrays of images", since "1.2");
        }
        let image = Image::<u32>::builder().queue(queue.clone()).image_type(kind);
        let image = image
            .channel_order(ImageChannelOrder::R)
            .channel_data_type(ImageChannelDataType::UnsignedInt32);
        let image = match kind {
            MemObjectType::Image2dArray => image.dims([dims[0], dims[1]]).array_size(dims[2]),
            _ => image.dims(dims),
        };
        let (image, data) = (image.build().unwrap(), numbers(size.iter().product(), 1));
        let mut expected = vec![0; dims.iter().product()];
        indices(origin, size, [dims[0], dims[0] * dims[1]])
            .zip(&data)
            .for_each(|(at, it)| expected[at] = *it);

        let (mut part, mut whole) = (vec![9; data.len()], vec![9; expected.len()]);
        let ((), bytes) = staged(&queue, || {
            image.write(&data).origin(origin).region(size).enq().unwrap();
            image.read(&mut part).origin(origin).region(size).enq().unwrap();
            image.read(&mut whole).enq().unwrap();
        });
        assert_eq!(bytes, 4 * (2 * data.len() + whole.len()));
        assert!(part == data && whole == expected, "{kind:?}");
    }
}

#[cfg(feature = "opencl_version_3_1")]
#[test]
fn shared_memory_is_staged_as_a_buffer_is() {
    use ocl_dyn::{Svm, SvmKind};

    use crate::setup::LEN;

    let queue = staging_queue();
    require!(queue.device().supports_svm_kind(SvmKind::Coarse), "SVM", since "2.0", Rusticl | Oclgrind: "has none");
    let (memory, data) =
        (Svm::<u32>::new(&queue, SvmKind::Coarse, LEN + 7).unwrap(), numbers(LEN, 1));
    let mut back = vec![9; LEN + 7];
    let ((), bytes) = staged(&queue, || {
        memory.write(&data).offset(3).enq().unwrap();
        memory.read(&mut back).enq().unwrap();
    });
    assert_eq!(bytes, 4 * (2 * LEN + 7));
    assert!(back == [&[0; 3], &data[..], &[0; 4]].concat());
}
