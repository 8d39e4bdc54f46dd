# shellcheck shell=bash
# Keeps the log and the results of each check under $logs, and sums them up.

# check PASS/NAME COMMAND...: runs COMMAND, which sees its log as $log, and prints one line.
check() {
    local name=$1 log=$logs/$1.log start=$SECONDS verdict=ok
    shift
    mkdir -p "${log%/*}"
    # Not `if (...)`, which would turn `set -e` off inside.
    set +e
    (
        set -e
        TEST_SKIP_LOG=${log%/*}/skips "$@"
    ) </dev/null >"$log" 2>&1
    # shellcheck disable=SC2181
    [ $? = 0 ] || verdict=FAILED
    set -e
    # A check counts as a test itself if the tests in its log do not explain its verdict.
    local tests
    tests=$(tests_in "$log")
    grep -q "^$verdict " <<<"$tests" || ran_nothing $verdict "$log" || tests+=$'\n'"$verdict $name"
    sed '/^$/d' <<<"$tests" >>"${log%/*}/results"
    printf '%-6s %-44s %4d s\n' $verdict "$name" $((SECONDS - start))
    [ $verdict = ok ] || { grep -aEv '^ +PASS |\.\.\. ok$' "$log" || true; } | tail -n 200
}

# `ok TEST` or `FAILED TEST` for each test in a log of nextest or of `cargo test`.
tests_in() {
    local rest=' \[ *[0-9.]+s\] (\([^)]*\) )?'
    sed -nE -e "s/^ +(PASS|LEAK)$rest/ok /p" -e "s/^ +(FAIL|TIMEOUT|SIG[A-Z]+)$rest/FAILED /p" \
        -e 's/^test (.*) \.\.\. (ok|FAILED)$/\2 \1/p' "$1" | sort -u
}

# ran_nothing VERDICT LOG: whether the filter left nextest no test to run.
ran_nothing() { [ "$1" = ok ] && grep -aq '\] 0 tests run' "$2"; }

skips() { sort -u "$logs/$1/skips" 2>/dev/null || true; }

skipped_tests() { skips "$1" | cut -d' ' -f2 | sort -u; }

# same_as_native PASS: fails unless it ran the same tests as `pocl` but for the algorithms, to the same end.
same_as_native() {
    [ -s "$logs/pocl/results" ] || return 0
    tests_in "$logs/pocl/tests.log" | grep . >/dev/null || die "found no result in the log of nextest"
    diff <(tests_in "$logs/pocl/tests.log" | grep -v ocl-dyn-algo) <(tests_in "$logs/$1/tests.log")
    echo "The results are the same. Skipped at this version only:"
    comm -13 <(skipped_tests pocl) <(skipped_tests "$1")
}

# Prints a row for each pass, and the total as the last line. Fails if anything did.
summarise() {
    local results pass passed failed skipped all_passed=0 all_failed=0 all_skipped=0
    printf '\n%-12s %7s %7s %15s\n' pass passed failed 'declared skips'
    for pass; do
        results=$logs/$pass/results
        [ -e "$results" ] || continue
        # A declared skip returns early, so its runner takes it for a pass.
        skipped=$(skipped_tests "$pass" | wc -l)
        passed=$(($(grep -c ^ok "$results" || true) - skipped))
        failed=$(grep -c ^FAILED "$results" || true)
        printf '%-12s %7d %7d %15d\n' "$pass" $passed "$failed" "$skipped"
        skips "$pass" | sed "s/^SKIP/$pass/" >>"$logs/skips"
        ((all_passed += passed, all_failed += failed, all_skipped += skipped, 1))
    done
    (cd "$logs" && grep -s ^FAILED -H -- */results | sed 's|/results:|: |') || true
    echo "Finished in $SECONDS s. The reasons of the skips are in $logs/skips"
    echo "$all_passed passed, $all_failed failed, $all_skipped skipped" | tee "$logs/total"
    [ $all_failed = 0 ]
}
