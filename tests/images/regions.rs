//! Seeded properties: a command is refused, or moves exactly the pixels that a model says.

use ocl_dyn::enums::MemObjectType::{self, *};
use ocl_dyn::{Buffer, ErrorKind};
use proptest::prelude::*;
use proptest::test_runner::{Config, RngAlgorithm, TestRng, TestRunner};

use crate::setup::*;

const GUARD: u32 = 0xDEAD_BEEF;

fn check<S: Strategy>(cases: u32, strategy: S, property: impl Fn(S::Value)) {
    let config =
        Config { cases, failure_persistence: None, max_shrink_iters: 200, ..Config::default() };
    let mut runner =
        TestRunner::new_with_rng(config, TestRng::deterministic_rng(RngAlgorithm::ChaCha));
    let outcome = runner.run(&strategy, |value| {
        property(value);
        Ok(())
    });
    outcome.unwrap_or_else(|failure| panic!("{failure}"));
}

/// Mostly `usual`, and sometimes just outside it or large enough to overflow.
fn hostile(usual: std::ops::Range<usize>) -> BoxedStrategy<usize> {
    let huge = prop::sample::select(vec![usize::MAX, usize::MAX / 2 + 1, usize::MAX / 4 + 1]);
    prop_oneof![40 => usual.clone(), 1 => Just(0), 1 => Just(usual.end), 1 => huge].boxed()
}

/// An origin and a size, which usually lie inside `dims`.
fn region(dims: [usize; 3]) -> impl Strategy<Value = ([usize; 3], [usize; 3])> {
    let axis = |len: usize| {
        hostile(0..len)
            .prop_flat_map(move |at| (Just(at), hostile(1..len.saturating_sub(at).max(1) + 1)))
    };
    dims.map(axis).prop_map(|axes| (axes.map(|axis| axis.0), axes.map(|axis| axis.1)))
}

fn inside(dims: [usize; 3], origin: [usize; 3], size: [usize; 3]) -> bool {
    (0..3).all(|i| size[i] > 0 && origin[i] as u128 + size[i] as u128 <= dims[i] as u128)
}

/// The index in host memory of each pixel of a region; `None` if the pitches are not valid.
fn host_indices(kind: MemObjectType, size: [usize; 3], pitches: [usize; 2]) -> Option<Vec<u128>> {
    let [width, rows, slices] =
        if kind == Image1dArray { [size[0], 1, size[1]] } else { size }.map(|n| n as u128);
    let or = |given: usize, tight: u128| if given == 0 { tight } else { given as u128 };
    let row = or(pitches[0], width);
    let slice = or(pitches[1], row * rows);
    let starts = (0..slices).flat_map(|z| (0..rows).map(move |y| z * slice + y * row));
    let valid = row >= width && slice >= row * rows && slice * slices * 4 <= usize::MAX as u128;
    valid.then(|| starts.flat_map(|start| start..start + width).collect())
}

#[test]
fn transfers_touch_exactly_their_pixels_or_are_refused() {
    let queue = queue();
    for (kind, dims) in shapes() {
        let pitch = |most| prop_oneof![2 => Just(0), 5 => 1..most, 1 => Just(usize::MAX / 4)];
        let accepted = std::cell::Cell::new(0);
        check(
            150,
            (region(dims), [pitch(12_usize), pitch(80)], -1..3_i8),
            |((origin, size), pitches, spare)| {
                let places =
                    inside(dims, origin, size).then(|| host_indices(kind, size, pitches)).flatten();
                let needed = places.as_ref().map_or(64, |places| places[places.len() - 1] + 1);
                let len = (needed.min(1000) as usize).saturating_add_signed(spare.into());
                let (image, mut pixels) = numbered(&queue, kind, dims);
                let command = || {
                    image
                        .cmd()
                        .origin(origin)
                        .region(size)
                        .pitch_bytes(pitches[0] * 4, pitches[1] * 4)
                };

                // The slice is followed by memory that must stay as it is.
                let mut host = vec![GUARD; len + 256];
                let mut expected = host.clone();
                let source: Vec<u32> = (1000..).take(len).collect();
                let results =
                    [command().read(&mut host[..len]).enq(), command().write(&source).enq()];
                match places.filter(|_| needed <= len as u128) {
                    Some(places) => {
                        accepted.set(accepted.get() + 1);
                        results.into_iter().for_each(Result::unwrap);
                        for (place, pixel) in places.into_iter().zip(indices(dims, origin, size)) {
                            expected[place as usize] =
                                std::mem::replace(&mut pixels[pixel], source[place as usize]);
                        }
                    }
                    None => assert_eq!(
                        results.map(|r| r.unwrap_err().kind()),
                        [ErrorKind::InvalidInput; 2]
                    ),
                }
                assert_eq!(host, expected, "reading a {kind:?}");
                assert_eq!(contents(&image), pixels, "writing a {kind:?}");
            },
        );
        assert!((30..120).contains(&accepted.get()), "{kind:?}: {accepted:?} of 150 were valid");
    }
}

#[test]
fn copies_between_images_move_exactly_their_pixels_or_are_refused() {
    let queue = queue();
    for (kind, dims) in shapes() {
        let (source, pixels) = numbered(&queue, kind, dims);
        check(
            60,
            (region(dims), dims.map(|len| hostile(0..len.div_ceil(2)))),
            |((origin, size), to)| {
                let target = rgba8(&queue).image_type(kind).dims(dims).build().unwrap();
                let result = source.cmd().origin(origin).region(size).copy(&target, to).enq();
                let mut expected = vec![0; pixels.len()];
                if inside(dims, origin, size) && inside(dims, to, size) {
                    result.unwrap();
                    for (from, to) in
                        indices(dims, origin, size).into_iter().zip(indices(dims, to, size))
                    {
                        expected[to] = pixels[from];
                    }
                } else {
                    assert_refused(result, "outside");
                }
                assert_eq!(contents(&target), expected, "{kind:?}");
            },
        );
    }
}

#[test]
fn copies_through_a_buffer_move_exactly_their_pixels_or_are_refused() {
    const LEN: usize = 48;
    let queue = queue();
    for (kind, dims) in shapes() {
        let (source, pixels) = numbered(&queue, kind, dims);
        check(60, (region(dims), hostile(0..LEN)), |((origin, size), offset)| {
            let buffer = Buffer::<u32>::builder().queue(queue.clone()).len(LEN).build().unwrap();
            let target = rgba8::<u32>(&queue).image_type(kind).dims(dims).build().unwrap();
            let results = [
                source.cmd().origin(origin).region(size).copy_to_buffer(&buffer, offset).enq(),
                buffer.cmd().offset(offset).copy_to_image(&target, origin, size).enq(),
            ];
            let (mut in_buffer, mut in_target) = (vec![0; LEN], vec![0; pixels.len()]);
            if inside(dims, origin, size)
                && size.iter().product::<usize>() <= LEN.saturating_sub(offset)
            {
                results.into_iter().for_each(Result::unwrap);
                for (place, pixel) in (offset..).zip(indices(dims, origin, size)) {
                    (in_buffer[place], in_target[pixel]) = (pixels[pixel], pixels[pixel]);
                }
            } else {
                assert_eq!(results.map(|r| r.unwrap_err().kind()), [ErrorKind::InvalidInput; 2]);
            }
            let mut read = vec![GUARD; LEN];
            buffer.read(&mut read).enq().unwrap();
            assert_eq!((read, contents(&target)), (in_buffer, in_target), "{kind:?}");
        });
    }
}

#[test]
fn a_copy_inside_one_image_must_not_overlap() {
    let (image, mut pixels) = numbered(&queue(), Image2d, [4, 2, 1]);
    assert_refused(image.cmd().region((2, 2)).copy(&image, [1, 0, 0]).enq(), "overlap");
    image.cmd().region((4, 1)).copy(&image, [0, 1, 0]).enq().unwrap();
    pixels.copy_within(..4, 4);
    assert_eq!(contents(&image), pixels);
}

#[test]
fn a_command_that_makes_no_sense_says_why() {
    let queue = queue();
    let (image, pixels) = numbered(&queue, Image2d, [4, 2, 1]);
    let other_format =
        ocl_dyn::Image::builder().queue(queue.clone()).channel_data_type(UNORM).dims((4, 2));
    assert_refused(image.cmd().copy(&other_format.build().unwrap(), [0; 3]).enq(), "format");
    assert_refused(image.cmd().copy_to_buffer(&image, 0).enq(), "not a buffer");
    assert_refused(image.cmd().enq(), "nothing to do");
    assert_refused(image.write(&pixels).fill(0).enq(), "two things");
    assert_refused(image.cmd().fill(0).pitch_bytes(64, 0).enq(), "pitch");
    let stranger = queue_with(&new_context(), None);
    assert_refused(image.write(&pixels).queue(&stranger).enq(), "context");
    let no_queue = unqueued().dims((4, 2)).build().unwrap();
    assert_refused(no_queue.write(&pixels).enq(), "queue");
}

const UNORM: ocl_dyn::enums::ImageChannelDataType = ocl_dyn::enums::ImageChannelDataType::UnormInt8;

#[test]
fn without_a_region_a_command_reaches_from_its_origin_to_the_end() {
    let (image, _) = numbered(&queue(), Image2d, [3, 3, 1]);
    let mut corner = [0; 4];
    image.read(&mut corner).origin((1, 1)).enq().unwrap();
    assert_eq!(corner, [5, 6, 8, 9]);
}
