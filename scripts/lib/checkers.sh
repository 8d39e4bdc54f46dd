# shellcheck shell=bash
# Runs a program on a driver or under a checker, and fails if the checker finds something.

# on DRIVER COMMAND...: runs a program on one driver, and ends it if it hangs.
on() {
    use_driver "$1"
    timeout --foreground -k 5 "$((1800 * ${TEST_TIME_SCALE:-1}))" "${@:2}"
}

under_leaks() {
    local report=${log%.log}.report
    OCL_DYN_LAYERS=leaks=$report on pocl "$@"
    # Tests that never open OpenCL leave no report.
    [ -e "$report" ] || return 0
    ! grep -v '^leaks: 0 alive at exit, 0 misused' "$report" || die "the leaks layer found something"
}

under_oclgrind() {
    local report=${log%.log}.report
    OCLGRIND_DATA_RACES=1 OCLGRIND_LOG=$report on oclgrind "$@"
    [ -s "$report" ] || return 0
    head -n 40 "$report"
    die "Oclgrind found something"
}

under_valgrind() {
    local valgrind=(
        valgrind -q --error-exitcode=99 --num-callers=60 --fair-sched=yes --vgdb=no
        --read-inline-info=no --leak-check=full --show-leak-kinds=definite
        --errors-for-leak-kinds=definite "--suppressions=$root/scripts/lib/valgrind.supp"
    )
    # The fake driver runs in children of the tests, so that is where valgrind goes.
    TEST_CHILD_WRAPPER=$(printf '%s\n' "${valgrind[@]}") TEST_TIME_SCALE=10 on pocl "$@"
}

# catches CHECKER TEST TEXT: a checker must fail on a fault planted in tests/checkers, and name it.
catches() {
    local output
    local planted=(--run-ignored only -E "binary(checkers) & test(=$2)")
    if output=$("$1" "${nextest[@]}" "${built[@]}" "${planted[@]}" 2>&1); then
        die "$1 missed $2: $output"
    fi
    grep -F -e "$3" <<<"$output" || die "$1 failed without naming '$3': $output"
}
