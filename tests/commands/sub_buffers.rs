//! Buffers that are part of another.

use ocl_dyn::ErrorKind::InvalidInput;
use ocl_dyn::MemFlags;
use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::errors::assert_error;
use crate::setup::{bare, holding, pro_que, sub_buffer_step, zeros};

#[test]
fn a_sub_buffer_of_a_sub_buffer_is_resolved_against_the_root() {
    let pro_que = pro_que(2);
    let step = sub_buffer_step(&pro_que);
    let root = zeros::<u32>(&pro_que, 4 * step);
    let outer = root.create_sub_buffer(None, step, 3 * step).unwrap();
    let inner = outer.create_sub_buffer(None, step, 4).unwrap();
    drop(outer);
    assert_eq!(
        (inner.offset(), inner.len(), inner.parent()),
        (Some(step), 4, Some(root.as_core()))
    );

    inner.cmd().fill(1, Some(3)).offset(1).enq().unwrap();
    // SAFETY: the two work-items use the first two elements.
    unsafe { bare(&pro_que, "add").launch((&inner, 5u32)) }.unwrap();
    let mut expected = vec![0; 4 * step];
    expected[2 * step..][..4].copy_from_slice(&[5, 6, 1, 1]);
    assert_eq!(root.to_vec().unwrap(), expected);
    drop(root);
    assert_eq!(inner.to_vec().unwrap(), [5, 6, 1, 1]);
}

#[test]
fn a_bad_range_is_the_same_error_on_every_driver() {
    let pro_que = pro_que(1);
    let step = sub_buffer_step(&pro_que);
    let root = zeros::<u32>(&pro_que, 2 * step);
    let alignment = format!("aligned to {} bytes", 4 * step);
    assert_error(root.create_sub_buffer(None, 1, 1), InvalidInput, &["byte 4", &alignment]);
    assert_error(root.create_sub_buffer(None, 0, 0), InvalidInput, &["length is 0"]);
    for (offset, len) in
        [(step, step + 1), (step, usize::MAX), (usize::MAX / 4 + 1, 1), (2 * step, 1)]
    {
        assert_error(root.create_sub_buffer(None, offset, len), InvalidInput, &["do not fit"]);
    }
    let half = root.create_sub_buffer(None, 0, step).unwrap();
    assert_error(half.create_sub_buffer(None, 0, step + 1), InvalidInput, &["do not fit"]);
    assert_error(half.read(&mut [0; 2]).offset(step - 1).enq(), InvalidInput, &["do not fit"]);
    assert_error(half.copy(&root, Some(1), Some(2)).enq(), InvalidInput, &["overlap"]);
}

#[test]
fn access_is_inherited_and_only_narrowed() {
    let root = holding(&pro_que(1), &[1u32; 8]);
    let narrow = root.create_sub_buffer(Some(MemFlags::READ_ONLY), 0, 8).unwrap();
    let child = narrow.create_sub_buffer(None, 0, 4).unwrap();
    assert!(child.flags().unwrap().contains(MemFlags::READ_ONLY));
    assert_error(
        narrow.create_sub_buffer(Some(MemFlags::READ_WRITE), 0, 4),
        InvalidInput,
        &["narrow"],
    );
    assert_error(
        root.create_sub_buffer(Some(MemFlags::USE_HOST_PTR), 0, 4),
        InvalidInput,
        &["narrow"],
    );
}

#[test]
fn overlapping_sub_buffers_come_and_go_in_any_order() {
    let pro_que = pro_que(1);
    let step = sub_buffer_step(&pro_que);
    let mut random = TestRng::deterministic_rng(RngAlgorithm::ChaCha);
    let mut below = |limit: usize| random.next_u32() as usize % limit;
    let rounds = if testkit::driver() == testkit::Driver::Nvidia { 1000 } else { 10 };
    for _ in 0..rounds {
        let (root, mut expected) = (zeros::<u32>(&pro_que, 8 * step), vec![0; 8 * step]);
        let mut parts = Vec::new();
        for value in 1..30 {
            match below(4) {
                0 if !parts.is_empty() => drop(parts.swap_remove(below(parts.len()))),
                1 | 2 if !parts.is_empty() => {
                    let (part, start): &(ocl_dyn::Buffer<u32>, usize) = &parts[below(parts.len())];
                    part.cmd().fill(value, None).enq().unwrap();
                    expected[*start..][..part.len()].fill(value);
                }
                _ => {
                    let first = below(8);
                    let (start, len) = (first * step, (1 + below(8 - first).min(below(8))) * step);
                    parts.push((root.create_sub_buffer(None, start, len).unwrap(), start));
                }
            }
        }
        assert!(root.to_vec().unwrap() == expected);
    }
}
