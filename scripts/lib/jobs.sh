# shellcheck shell=bash
# Runs jobs side by side, one to a processor. Each has a log under $logs, and prints one line.

slots=${TEST_JOBS:-$(nproc)}

stop_jobs() {
    local pid
    for pid in $(jobs -pr); do kill -- "-$pid" 2>/dev/null || true; done
}
trap stop_jobs EXIT
trap 'exit 130' INT TERM

# job NAME COMMAND...: waits for a free processor and starts COMMAND, which sees its log as $log.
job() {
    while [ "$(jobs -pr | wc -l)" -ge "$slots" ]; do sleep 0.1; done
    # In a process group of its own, so that an interrupt can end all that it started.
    set -m
    run_job "$@" </dev/null &
    set +m
}

run_job() {
    local name=$1 log=$logs/$1.log start=$SECONDS verdict=ok
    shift
    mkdir -p "${log%/*}"
    # Not `if (...)`, which would turn `set -e` off inside.
    set +em
    (
        set -e
        "$@"
    ) >"$log" 2>&1
    # shellcheck disable=SC2181
    if [ $? != 0 ]; then
        verdict=FAILED
        echo "$name" >>"$logs/failed"
    fi
    printf '%-6s %-44s %4d s\n' "$verdict" "$name" $((SECONDS - start))
}

# Shows the end of each failed job's log. Fails if there is one.
report_failures() {
    [ -e "$logs/failed" ] || return 0
    local name
    while read -r name; do
        printf '\n==== %s (%s)\n' "$name" "$logs/$name.log"
        grep -av '\.\.\. ok$' "$logs/$name.log" | tail -n 60 || true
    done <"$logs/failed"
    printf '\nFAILED: %s\n' "$(paste -sd' ' "$logs/failed")"
    return 1
}
