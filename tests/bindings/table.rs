//! The list of functions and the dispatch table.

use ocl_dyn::ffi::*;

#[test]
fn once_there_are_115_core_functions_and_150_slots() {
    let core: Vec<_> =
        Function::ALL.iter().filter(|function| function.extension().is_none()).collect();
    assert_eq!((core.len(), Dispatch::SLOTS), (115, 150));
    assert!(core.iter().all(|function| (**function as usize) < Dispatch::SLOTS));
    assert!(
        Function::ALL
            .iter()
            .all(|function| Function::from_name(function.name()) == Some(*function))
    );
    assert_eq!(Function::clCreateProgramWithIL.since(), (2, 1));
}

#[test]
fn once_a_table_converts_to_and_from_the_icd_table() {
    let slots: [*mut c_void; 160] = std::array::from_fn(|slot| (slot + 1) as *mut c_void);
    for entries in [0, 81, 150, 160] {
        // SAFETY: there are that many slots, and none is called.
        let table = unsafe { Dispatch::from_icd(slots.as_ptr().cast(), entries) };
        let expected = (0..150).map(|slot| if slot < entries { slot + 1 } else { 0 });
        assert!(table.as_icd().iter().map(|address| address.addr()).eq(expected));
        assert_eq!(table.clFinish.map(|finish| finish as usize), (entries > 0).then_some(48));
    }
}
