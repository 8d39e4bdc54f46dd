//! The shape of the source's control flow.

use ocl_dyn_spirv::Target;

use crate::{chain, lower, lower_for, plain_device, text};

const GLOBALS: &str = "%local = OpConstant %uint 0x110";
const BARRIER: &str = "OpControlBarrier %two %two %local";

/// Numbered blocks that each store their number, and branch to two others by what they load.
fn blocks(branches: &[(u32, u32)], with_barrier: impl Fn(u32) -> bool) -> String {
    let (mut globals, mut body) = (String::from(GLOBALS), String::from("OpBranch %b0\n"));
    for (n, (yes, no)) in (0..).zip(branches) {
        globals += &format!("\n%n{n} = OpConstant %uint {}", 100 + n);
        body += &format!(
            "%b{n} = OpLabel\nOpStore %out %n{n}\n{}\n%x{n} = OpLoad %uint %out Volatile
            %c{n} = OpIEqual %bool %x{n} %one\nOpBranchConditional %c{n} %b{yes} %b{no}\n",
            if with_barrier(n) { BARRIER } else { "" }
        );
    }
    text("", &globals, &format!("{body}%b{} = OpLabel", branches.len()))
}

/// How many braces are open at each barrier, other than those of loops and of the function.
fn conditions_around_barriers(source: &str) -> Vec<usize> {
    let (mut open, mut found) = (Vec::new(), Vec::new());
    for line in source.lines().map(str::trim) {
        if line.ends_with('{') || line.contains("{ t") {
            open.push(!line.starts_with("for (;;)") && !open.is_empty());
        } else if line == "}" {
            open.pop();
        } else if line.starts_with("barrier(") {
            found.push(open.iter().filter(|&&is_condition| is_condition).count());
        }
    }
    found
}

#[test]
fn writes_loops_and_conditions_without_goto() {
    // An `if` with an `else`, in a loop that also has a `break`, in another loop.
    let branches = [(1, 7), (2, 3), (4, 4), (4, 4), (6, 5), (1, 6), (0, 0)];
    let lowered = lower(&blocks(&branches, |_| false)).unwrap();
    let count = |word| lowered.source().matches(word).count();
    assert_eq!(
        [count("for (;;)"), count("else"), count("goto")],
        [2, 1, 0],
        "{}",
        lowered.source()
    );
}

#[test]
fn any_branches_become_loops_with_one_entrance_and_barriers_under_no_condition() {
    let mut state = 1u32;
    let mut below = |limit| {
        state = state.wrapping_mul(1_664_525).wrapping_add(1_013_904_223);
        (state >> 16) % limit
    };
    let mut in_steps = 0;
    for _ in 0..40 {
        let branches: Vec<_> = (0..12).map(|n| (n + 1, below(13))).collect();
        let lowered = lower(&blocks(&branches, |n| n % 4 == 1)).unwrap();
        let source = lowered.source();
        for n in 100..112 {
            assert_eq!(source.matches(&format!(" = {n}u;")).count(), 1, "{source}");
        }
        // A `goto` leads forwards, or to the start of a loop.
        for (at, _) in source.match_indices("goto ") {
            let label = format!("{}:;", source[at + 5..].split(';').next().unwrap());
            let (before, after) = source.split_once(&label).unwrap();
            assert!(before.len() > at || after.trim_start().starts_with("for (;;)"), "{source}");
        }
        if source.contains("volatile uint region") {
            in_steps += 1;
            assert!(conditions_around_barriers(source).iter().all(|&it| it == 0), "{source}");
        }
    }
    assert!(in_steps > 30, "{in_steps}");
}

#[test]
fn leaves_a_barrier_in_its_branch_where_the_driver_is_trusted_with_that() {
    let module = blocks(&[(1, 2), (2, 2), (3, 3)], |n| n > 0);
    let nvidia = Target::new([(1, 2)], ["cl_nv_compiler_options"]);
    let pocl = plain_device().misplaces_barriers(true);
    for (target, expected) in [(nvidia, &[1, 0][..]), (plain_device(), &[1, 0]), (pocl, &[0; 4])] {
        let lowered = lower_for(target, &module).unwrap();
        assert_eq!(conditions_around_barriers(lowered.source()), expected);
    }
}

#[test]
fn the_source_stays_linear_however_deep_branches_nest() {
    let nested = |depth| {
        let down = chain(depth, "OpBranchConditional %true %in$n %out$n\n%in$n = OpLabel");
        let up = (1..=depth)
            .rev()
            .map(|n| format!("OpBranch %out{n}\n%out{n} = OpLabel\nOpStore %out %one\n"));
        lower(&text("", "", &(down + &up.collect::<String>()))).unwrap().source().to_owned()
    };
    let (small, large) = (nested(500), nested(5000));
    assert!(large.len() < 11 * small.len());
    let depths = large.bytes().scan(0, |depth, byte| {
        *depth += i32::from(byte == b'{') - i32::from(byte == b'}');
        Some(*depth)
    });
    assert!(depths.max().unwrap() < 100);
}

#[test]
fn a_loop_with_an_unrolling_hint_starts_with_a_label() {
    let module = blocks(&[(0, 1)], |_| false)
        .replace("OpBranchConditional", "OpLoopMerge %b1 %b0 Unroll\nOpBranchConditional");
    let lowered = lower(&module).unwrap();
    let lines: Vec<_> = lowered.source().lines().map(str::trim).collect();
    let at = lines.iter().position(|line| *line == "#pragma unroll").unwrap();
    assert!(lines[at + 1] == "for (;;) {" && lines[at + 2].ends_with(":;"), "{lines:?}");
}

#[test]
fn a_call_that_cannot_be_reached_needs_no_function() {
    let helper = "%helper = OpFunction %void None %takes_uints\n%to = OpFunctionParameter %uints
        %start = OpLabel\nOpStore %to %two\nOpReturn\nOpFunctionEnd";
    let body = "OpReturn\n%never = OpLabel\n%call = OpFunctionCall %void %helper %out";
    let lowered = lower(&text("", helper, body)).unwrap();
    assert!(!lowered.source().contains("2u"), "{}", lowered.source());
}
