//! Recorded commands, as command buffers and replayed by the host.

use ocl_dyn::ErrorKind::InvalidInput;
use ocl_dyn::{Buffer, Event, ProQue, Queue, Sequence};
use testkit::{require, within};

use crate::errors::assert_error;
use crate::setup::{bare, holding, lone_queue, out_of_order, pro_que, queue, zeros};

/// Records steps whose result depends on their order, and that `expected` repeats.
fn record(
    pro_que: &ProQue,
    queue: &Queue,
    data: &Buffer<u32>,
    transfers: bool,
    on_host: bool,
) -> Sequence {
    let (other, add, blend) =
        (zeros::<u32>(queue, 4), bare(pro_que, "add"), bare(pro_que, "blend"));
    let mut steps = Sequence::builder(queue);
    for amount in [1, 1, 5u32] {
        add.set_arg(0, &other).and(add.set_arg(1, amount)).unwrap();
        add.cmd().record(&mut steps).unwrap();
        blend.set_arg(0, data).and(blend.set_arg(1, &other)).and(blend.set_arg(2, 0)).unwrap();
        blend.cmd().record(&mut steps).unwrap();
    }
    add.set_arg(0, data).unwrap();
    add.cmd().global_work_size(1).record(&mut steps).unwrap();
    if transfers {
        data.copy(&other, Some(2), Some(2)).record(&mut steps).unwrap();
        other.cmd().fill(9, Some(1)).offset(1).record(&mut steps).unwrap();
    }
    add.set_arg(1, 1000).unwrap();
    if on_host { steps.replay_on_host() } else { steps }.build().unwrap()
}

fn expected(replays: usize, transfers: bool) -> [u32; 4] {
    let (mut data, mut other) = ([0u32; 4], [0u32; 4]);
    for _ in 0..replays {
        for (amount, at) in
            [1, 1, 5].into_iter().flat_map(|amount| (0..4).map(move |at| (amount, at)))
        {
            other[at] = other[at].wrapping_add(amount);
            data[at] = data[at].wrapping_mul(31).wrapping_add(other[at]);
        }
        data[0] = data[0].wrapping_add(5);
        if transfers {
            other = [other[0], 9, data[0], data[1]];
        }
    }
    data
}

#[test]
fn replays_give_the_result_of_the_commands_on_any_queue() {
    let pro_que = pro_que(4);
    let second = queue(pro_que.context());
    for own in [Some(pro_que.queue().clone()), out_of_order(pro_que.context())].iter().flatten() {
        for (transfers, on_host) in [(false, false), (true, false), (true, true)] {
            let data = zeros::<u32>(own, 4);
            let (sequence, mut event) =
                (record(&pro_que, own, &data, transfers, on_host), Event::empty());
            assert_eq!(data.to_vec().unwrap(), [0; 4], "recording runs nothing");
            // SAFETY: each buffer has an element for each work-item.
            within(60, || unsafe {
                (0..3).for_each(|_| sequence.enq().unwrap());
                sequence.cmd().queue(&second).enq().unwrap();
                sequence.cmd().enew(&mut event).enq().unwrap();
                drop(sequence);
                event.wait_for().unwrap();
            });
            assert_eq!(data.to_vec().unwrap(), expected(5, transfers));
        }
    }
}

#[test]
fn a_driver_with_command_buffers_is_given_one() {
    let pro_que = pro_que(4);
    let [native, host] = [false, true]
        .map(|on_host| record(&pro_que, &pro_que, &zeros(&pro_que, 4), false, on_host));
    assert!(!host.is_native());
    require!(native.is_native(), "command buffers", since "3.0",
        Pocl | Intel: "has no known revision", Rusticl | Oclgrind | Nvidia: "has none");
}

#[test]
fn a_replay_waits_for_its_list() {
    let queue = lone_queue();
    for count in 0..4 {
        let (data, mut steps) = (holding(&queue, &[0u8; 3]), Sequence::builder(&queue));
        (0..count)
            .for_each(|at| data.cmd().fill(1, Some(1)).offset(at).record(&mut steps).unwrap());
        let (gate, mut done) = (Event::user(&queue).unwrap(), Event::empty());
        // SAFETY: there is no launch.
        unsafe { steps.build().unwrap().cmd().ewait(&gate).enew(&mut done).enq() }.unwrap();
        assert!(!done.is_complete().unwrap());
        gate.set_complete().unwrap();
        within(20, || done.wait_for().unwrap());
        assert_eq!(data.to_vec().unwrap().iter().sum::<u8>(), count as u8);
    }
}

#[test]
fn a_bad_command_is_refused_when_it_is_recorded() {
    let pro_que = pro_que(4);
    let (data, mut steps) = (zeros::<u32>(&pro_que, 4), Sequence::builder(&pro_que));
    let fill = || data.cmd().fill(1, None);
    assert_error(bare(&pro_que, "add").cmd().record(&mut steps), InvalidInput, &["not set"]);
    assert_error(fill().offset(4).record(&mut steps), InvalidInput, &["do not fit"]);
    assert_error(fill().enew(&mut Event::empty()).record(&mut steps), InvalidInput, &["`enew`"]);
    assert_error(data.cmd().record(&mut steps), InvalidInput, &["can be recorded"]);
    assert_error(fill().record(&mut Sequence::builder(&lone_queue())), InvalidInput, &["contexts"]);
    // SAFETY: there is no launch.
    unsafe { steps.build().unwrap().enq() }.unwrap();
    assert_eq!(data.to_vec().unwrap(), [0; 4]);
}
