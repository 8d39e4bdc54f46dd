//! Barriers that not all work-items reach.
#![forbid(unsafe_code)]

use ocl_dyn::FaultKind;

use crate::setup::{bodies, fault_of, run_body};

const HEAD: &str = "#define SYNC barrier(CLK_LOCAL_MEM_FENCE | CLK_GLOBAL_MEM_FENCE)";

#[test]
fn a_barrier_that_some_miss_is_a_fault() {
    let all = [
        "if (i >= n) return; SYNC; x[i] = 3;",
        "if (i < n) { SYNC; x[i] = 3; } else { x[i] = 4; SYNC; }",
        "for (int k = i; k < 4 * n; k += 4 + (n == 3)) SYNC; x[i] = 3;",
        "if (y[i] + i < n + 2) SYNC; y[i] = x[i] = 3;",
    ];
    let pro_que = bodies(HEAD, all);
    for (at, body) in all.into_iter().enumerate() {
        let (outcome, x, _) = run_body(&pro_que, at, 4);
        assert_eq!((outcome.is_ok(), &x[..4]), (true, &[3; 4][..]), "{body}");
        assert_eq!(
            fault_of(run_body(&pro_que, at, 3).0).kind,
            FaultKind::DivergentBarrier,
            "{body}"
        );
    }
}

#[test]
fn a_work_item_that_faults_still_reaches_its_barriers() {
    let body = "local int tile[4]; tile[i] = y[i + n] + i; SYNC; x[i] = tile[3 - i];";
    let (outcome, x, _) = run_body(&bodies(HEAD, [body]), 0, 6);
    assert_eq!((fault_of(outcome).kind, &x[..4]), (FaultKind::OutOfBounds, &[3, 2, 3, 2][..]));
}
