//! The guards of images.

use futures::executor::block_on;
use ocl_dyn::builders::ImageBuilder;
use ocl_dyn::core::OpenclVersion;
use ocl_dyn::enums::ImageChannelDataType::UnsignedInt8;
use ocl_dyn::enums::MemObjectType::{self, *};
use ocl_dyn::{ErrorKind, Image, Queue};
use testkit::require;

use crate::errors::assert_error;
use crate::setup::{holding, queue};

fn builder<'a>(queue: &Queue) -> ImageBuilder<'a, u32> {
    Image::builder().queue(queue.clone()).channel_data_type(UnsignedInt8)
}

fn has_1_2(queue: &Queue) -> bool {
    queue.context().effective_version() >= OpenclVersion::V1_2
}

#[test]
fn each_type_of_image_maps_a_region_row_by_row() {
    let queue = queue();
    let shapes: [(MemObjectType, [usize; 3]); 5] = [
        (Image2d, [7, 5, 1]),
        (Image3d, [7, 5, 4]),
        (Image1d, [7, 1, 1]),
        (Image1dArray, [7, 5, 1]),
        (Image2dArray, [7, 5, 4]),
    ];
    for &(kind, dims) in &shapes[..if has_1_2(&queue) { 5 } else { 2 }] {
        let mut model: Vec<u32> = (1..).take(dims.iter().product()).collect();
        let image =
            builder(&queue).image_type(kind).dims(dims).copy_host_slice(&model).build().unwrap();
        let (origin, size) = (dims.map(|len| usize::from(len > 1)), dims.map(|len| len.max(3) - 2));
        let region = || image.cmd().origin(origin).region(size);
        let rows = (0..size[2]).flat_map(|z| (0..size[1]).map(move |y| (y, z)));
        let in_model = |(y, z): (usize, usize)| {
            let start = ((z + origin[2]) * dims[1] + y + origin[1]) * dims[0] + origin[0];
            start..start + size[0]
        };

        let mut map = region().map_write().unwrap();
        assert!(map.row(size[1], 0).is_none() && map.row_mut(0, size[2]).is_none());
        assert!(size[1] == 1 || map.row_pitch() >= 4 * size[0]);
        for (row, place) in map.rows_mut().zip(rows.clone()) {
            assert_eq!(row, &model[in_model(place)], "{kind:?} {place:?}");
            row.reverse();
            model[in_model(place)].reverse();
        }
        assert_error(image.to_vec(), ErrorKind::Mapped, &[]);
        drop(map);
        assert_eq!(image.to_vec().unwrap(), model, "{kind:?}");
        let whole = block_on(image.map_read_async().unwrap()).unwrap();
        assert_eq!(whole.rows().collect::<Vec<_>>().concat(), model, "{kind:?}");
        drop(whole);

        let mut map = region().map_discard().unwrap();
        assert!(map.rows().len() == size[1] * size[2] && map.rows().flatten().all(|&it| it == 0));
        map.rows_mut().for_each(|row| row.fill(9));
        drop(map);
        rows.clone().for_each(|place| model[in_model(place)].fill(9));
        assert_eq!(image.to_vec().unwrap(), model, "{kind:?}");

        drop(region().map_discard_async().unwrap());
        rows.for_each(|place| model[in_model(place)].fill(0));
        assert_eq!(image.to_vec().unwrap(), model, "{kind:?}");
    }
}

#[test]
fn an_image_of_a_buffer_and_that_buffer_exclude_each_other() {
    let queue = queue();
    require!(has_1_2(&queue), "images of buffers", since "1.2");
    let buffer = holding(&queue, &[1u32, 2, 3, 4]);
    let image = builder(&queue).dims(4).buffer_sync(buffer.as_core().clone()).build().unwrap();
    let mut map = image.cmd().origin(1).region(2).map_write().unwrap();
    assert_eq!(map.row(0, 0), Some(&[2, 3][..]));
    map.row_mut(0, 0).unwrap()[1] = 30;
    assert_error(buffer.map_read(3..), ErrorKind::Mapped, &[]);
    drop(map);
    let map = buffer.map_read(..).unwrap();
    assert_eq!(*map, [1, 2, 30, 4]);
    assert_error(image.map_discard(), ErrorKind::Mapped, &[]);
}

#[test]
fn a_new_image_maps_as_zeros_and_bad_regions_are_refused() {
    let image = builder(&queue()).dims((3, 2)).build().unwrap();
    assert_eq!(image.map_read().unwrap().rows().collect::<Vec<_>>(), [[0; 3]; 2]);
    assert_error(image.cmd().origin((3, 0)).map_read(), ErrorKind::InvalidInput, &["outside"]);
    assert_error(image.cmd().pitch_bytes(16, 0).map_read(), ErrorKind::InvalidInput, &["pitches"]);
}
