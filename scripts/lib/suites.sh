# shellcheck shell=bash
# Builds the test binaries, and runs chosen tests of them.
#
# An index is a folder with a file for each suite: its package's folder, its binary, then its tests.
# Tests are chosen by patterns over SUITE::TEST. A suite outside the root package is PACKAGE.NAME.

fake_tests='fake'
loading_tests='(^|::|\.)loading(::|_)'
once_tests='(^|::|\.)once(::|_)|^(ocl-dyn-spirv|testkit|codegen)\.'

# build_tests MESSAGES CARGO_ARGUMENT...
build_tests() {
    cargo test --no-run --message-format=json-render-diagnostics "${@:2}" >"$1"
}

# index_tests MESSAGES INDEX
index_tests() {
    local manifest kind name binary folder
    mkdir -p "$2"
    while IFS=$'\t' read -r manifest kind name binary; do
        folder=${manifest%/*}
        [ "$kind" = test ] || name=$kind
        [ "$folder" -ef "$root" ] || name=${folder##*/}.$name
        {
            printf '%s\n' "$folder" "$binary"
            "$binary" --list --format terse | sed -n 's/: test$//p'
        } >"$2/$name"
    done < <(jq -r 'select(.profile.test and .executable)
        | [.manifest_path, .target.kind[0], .target.name, .executable] | @tsv' "$1")
}

# suite_jobs PASS INDEX WANTED UNWANTED COMMAND...
# For each suite with a test that matches WANTED and not UNWANTED, starts COMMAND BINARY ARGUMENTS.
suite_jobs() {
    local pass=$1 index=$2 wanted=$3 unwanted=${4:-^$} file suite tests
    shift 4
    for file in "$index"/*; do
        suite=${file##*/}
        mapfile -t tests < <(sed "1,2d; s/^/$suite::/" "$file" | grep -E -e "$wanted" |
            grep -E -e "$filter" | grep -Ev -e "$unwanted" | sed 's/^[^:]*:://')
        [ ${#tests[@]} -gt 0 ] || continue
        job "$pass/$suite" in_package "$(sed -n 1p "$file")" \
            "$@" "$(sed -n 2p "$file")" --exact "${tests[@]}"
    done
}

# in_package FOLDER COMMAND...: the surroundings that `cargo test` gives, and a log of skips.
in_package() {
    cd "$1" || return
    export CARGO_MANIFEST_DIR=$1 TEST_SKIP_LOG=${log%.log}.skips
    "${@:2}"
}

# on DRIVER COMMAND...: runs a program on one driver, and ends it if it hangs.
on() {
    use_driver "$1"
    timeout --foreground -k 5 "$((600 * ${TEST_TIME_SCALE:-1}))" "${@:2}"
}

# The results of a pass, one test to a line.
results() {
    (cd "$logs/$1" && grep -aHE '^test [^ ]+ (- should panic )?\.\.\. ' -- *.log | sort) || true
}

skips() { cat "$logs/$1"/*.skips 2>/dev/null | sort -u || true; }

skipped_tests() { skips "$1" | cut -d' ' -f2 | sort -u; }

# count PASS WORD: the sum of libtest's "N WORD" over a pass.
count() {
    cat "$logs/$1"/*.log | awk -v word="$2;" '
        /^test result:/ { for (i = 2; i <= NF; i++) if ($i == word) sum += $(i - 1) }
        END { print sum + 0 }'
}
