//! Map guards.

use futures::executor::block_on;
use ocl_dyn::{Event, Queue, Result};

use super::{holding, images, zeros};
use crate::step::same;

pub fn buffers(queue: &Queue) -> Result<()> {
    let buffer = step!(zeros(queue, 4));
    step!(buffer.map_write(1..))[0] = 1;
    step!(buffer.map_discard(2..))[1] = 2;
    same(&*step!(buffer.map_read(..)), [0, 1, 0, 2])?;
    // SAFETY: the map is for writing, and invalidates nothing.
    let mut map = step!(unsafe { buffer.map().write().len(1).enq() });
    map[0] = 3;
    step!(map.unmap().enq());
    same(step!(buffer.to_vec()), [3, 1, 0, 2])
}

pub fn images(queue: &Queue) -> Result<()> {
    let image = step!(images::builder(queue).dims((2, 2)).build());
    step!(image.cmd().origin((1, 0)).map_write()).rows_mut().for_each(|row| row.fill(7));
    same(step!(image.map_read()).row(1, 0), Some(&[0, 7][..]))
}

pub fn futures(queue: &Queue) -> Result<()> {
    let (buffer, gate) = (step!(holding(queue, &[1, 2])), step!(Event::user(queue)));
    drop(step!(buffer.cmd().ewait(&gate).map_write_async(..)));
    step!(gate.set_complete());
    drop(step!(buffer.map_discard_async(1..)));
    same(&*step!(buffer.map_read_async(..).and_then(block_on)), [1, 0])
}
