//! Gathers, scatters and histograms.

use ocl_dyn::prm::Uint4;
use ocl_dyn_algo::prelude::*;

use crate::{assert_holds, buffer, each, for_inputs, queue};

#[test]
fn a_scatter_undoes_a_gather_even_in_place() {
    for_inputs(|queue, words| {
        let mut order = Vec::from_iter(0..words.len() as i32);
        order.sort_by_key(|&at| words[at as usize]);
        let (x, indices) = (buffer(queue, words), buffer(queue, &order));
        let gathered = x.gather(&indices).unwrap();
        assert_holds(&gathered, &each(&order, |at| words[at as usize]));
        gathered.scatter(&indices, &gathered).unwrap();
        assert_holds(&gathered, words);
    });
}

#[test]
fn wide_elements_with_one_index_do_not_mix() {
    let queue = queue();
    let len = if testkit::driver() == testkit::Driver::Oclgrind { 3 } else { 100_000 };
    let wide = Vec::from_iter((0..len).map(|it| [Uint4::splat(it); 3]));
    let target = buffer(&queue, &[[Uint4::splat(u32::MAX); 3]; 4]);
    buffer(&queue, &wide)
        .scatter(&Values::indices(&queue, wide.len()).map(|i| i % 3), &target)
        .unwrap();
    let stored = target.to_vec().unwrap();
    assert!((0..3).all(
        |at| stored[at] == wide[stored[at][0][0] as usize] && stored[at][0][0] % 3 == at as u32
    ));
    assert_eq!(stored[3][2], Uint4::splat(u32::MAX));
}

#[test]
fn histograms_of_few_and_of_many_bins_agree_with_the_host() {
    for_inputs(|queue, words| {
        for bins in [10, 20_000] {
            let mut expected = vec![0; bins as usize];
            words.iter().for_each(|it| expected[(it % bins) as usize] += 1);
            assert_holds(
                &buffer(queue, words).values().map(|x| x % bins).histogram(bins as usize).unwrap(),
                &expected,
            );
        }
    });
}

#[test]
fn an_index_out_of_range_is_the_error_of_what_depends_on_it() {
    let queue = queue();
    let (x, indices) = (buffer(&queue, &[10u32, 20, 30]), buffer(&queue, &[2i32, -1, 0]));
    let gathered = x.gather(&indices).unwrap();
    assert_eq!(x.sum().unwrap(), 60);
    let error = gathered.sum().unwrap_err();
    assert!(
        error
            .to_string()
            .contains("`gather` read source[-1], but `source` has 3 elements (work-item 1)"),
        "{error}"
    );
    assert_holds(&gathered, &[30, 0, 10]);

    x.scatter(&buffer(&queue, &[1, 0, 1u64 << 32]), &gathered).unwrap();
    assert_eq!(queue.finish().unwrap_err().kernel_fault().unwrap().index, Some(1 << 32));
    assert_holds(&gathered, &[20, 10, 10]);
    let fault = x.histogram(30).unwrap().to_vec().unwrap_err();
    assert_eq!(fault.kernel_fault().map(|it| (it.index, it.len)), Some((Some(30), Some(30))));
}
