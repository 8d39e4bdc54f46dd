//! Async transfers when the driver fails.

use ocl_dyn::ErrorKind;
use ocl_dyn::ffi::CL_OUT_OF_RESOURCES;
use testkit::{Config, on_fake};

use super::*;

#[test]
fn a_transfer_makes_no_user_event() {
    on_fake(Config::new(), |fake| {
        let data = buffer(&new_queue(), &[0; 2]);
        fake.pause();
        let upload = data.write_async([1, 2]).unwrap();
        let download = data.read_async([0; 2]).unwrap();
        assert_eq!(fake.pending(), 2);
        drop(upload);
        assert_eq!(block_on_after(download, || fake.resume()).unwrap(), [1, 2]);
        assert_eq!(fake.count("clCreateUserEvent"), 0);
        drop(data);
        fake.assert_clean();
    });
}

#[test]
fn one_failed_call_never_costs_the_memory() {
    on_fake(Config::new().needs_flush(true), |fake| {
        for (n, awaited) in (1..10).flat_map(|n| [(n, false), (n, true)]) {
            let data = buffer(&new_queue(), &[3]);
            fake.fail_nth(n, CL_OUT_OF_RESOURCES);
            let read = data.read_async(vec![0]);
            match read.and_then(|read| if awaited { block_on(read) } else { read.wait() }) {
                Ok(values) => assert_eq!(values, [3]),
                Err(failure) => assert_eq!(failure.into_parts().1, Some(vec![0]), "call {n}"),
            }
            let failed = fake.heal();
            assert!(n > 4 || failed.len() == 1, "call {n} was not made");
        }
        fake.assert_clean();
    });
}

#[test]
fn memory_is_kept_while_the_driver_will_not_say_that_it_is_done() {
    on_fake(Config::new(), |fake| {
        let (data, (memory, dropped)) = (buffer(&new_queue(), &[3]), Telling::new(1));
        fake.pause();
        fake.fail("clFlush", CL_OUT_OF_RESOURCES);
        let (error, memory) =
            block_on(data.read_async(memory).unwrap()).err().unwrap().into_parts();
        assert_eq!(error.kind(), ErrorKind::OutOfMemory);
        assert!(memory.is_none() && dropped.try_recv().is_err());
        fake.heal();
        fake.resume();
        assert_eq!(receive(&dropped), [3]);
    });
}
