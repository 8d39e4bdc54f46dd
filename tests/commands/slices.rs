//! Ranges and boxes of a buffer, counted in elements.

use ocl_dyn::ErrorKind::InvalidInput;
use ocl_dyn::{BufferRect, Event};

use crate::errors::assert_error;
use crate::setup::{holding, pro_que, zeros};

#[test]
fn a_slice_is_read_written_filled_and_copied_at_any_offset() {
    let pro_que = pro_que(1);
    let (buffer, other) = (zeros::<u16>(&pro_que, 9), zeros::<u16>(&pro_que, 2));
    let (middle, mut filled) = (buffer.slice(1..8).unwrap(), Event::empty());
    middle.fill(7).enew(&mut filled).enq().unwrap();
    middle.slice(2..=3).unwrap().write(&[1, 2]).ewait(&filled).enq().unwrap();
    buffer.slice(3..5).unwrap().copy_to(&other).enq().unwrap();
    other.slice(1..).unwrap().copy_to(buffer.slice(8..).unwrap()).enq().unwrap();
    assert_eq!(buffer.to_vec().unwrap(), [0, 7, 7, 1, 2, 7, 7, 7, 2]);
    assert_eq!(middle.slice(..3).unwrap().to_vec().unwrap(), [7, 7, 1]);
    let mut last = [0; 2];
    buffer.slice(7..).unwrap().read(&mut last).enq().unwrap();
    assert_eq!(last, [7, 2]);
}

#[test]
fn nothing_reaches_outside_a_slice() {
    let buffer = zeros::<u16>(&pro_que(1), 9);
    let slice = buffer.slice(2..5).unwrap();
    assert_error(buffer.slice(4..10), InvalidInput, &["4..10", "9 elements"]);
    assert_error(slice.slice(1..4), InvalidInput, &["1..4", "3 elements"]);
    assert_error(slice.write(&[1; 4]).enq(), InvalidInput, &["has 3 elements", "has 4"]);
    assert_error(slice.read(&mut [0; 2]).enq(), InvalidInput, &["has 3 elements", "has 2"]);
    assert_error(slice.copy_to(&buffer).enq(), InvalidInput, &["has 9"]);
    assert_error(slice.copy_to(buffer.slice(3..6).unwrap()).enq(), InvalidInput, &["overlap"]);
    assert_eq!(buffer.to_vec().unwrap(), [0; 9]);
}

#[test]
fn a_region_names_its_parts_and_means_the_same_in_each_direction() {
    let pro_que = pro_que(1);
    let (cube, flat) = (holding(&pro_que, &Vec::from_iter(0..24u32)), zeros::<u32>(&pro_que, 6));
    let rect = BufferRect::new((2, 1, 2)).buffer_dims((4, 3, 2)).buffer_origin((1, 2));
    let padded = rect.other_dims((3, 1, 2)).other_origin(1);
    let mut host = [0; 4];
    cube.read(&mut host).region(rect).enq().unwrap();
    assert_eq!(host, [9, 10, 21, 22]);
    cube.write(&[0, 51, 52, 0, 53, 54]).region(padded).enq().unwrap();
    cube.copy(&flat, None, None).region(padded).enq().unwrap();
    assert_eq!(flat.to_vec().unwrap(), [0, 51, 52, 0, 53, 54]);
    assert_eq!(cube.to_vec().unwrap()[8..12], [8, 51, 52, 11]);

    let mut read = |rect| cube.read(&mut host).region(rect).enq();
    assert_error(read(rect.buffer_origin(3)), InvalidInput, &["`buffer_dims`"]);
    assert_error(read(rect.other_origin(1)), InvalidInput, &["`other_dims`"]);
    assert_error(read(padded), InvalidInput, &["host slice"]);
}
