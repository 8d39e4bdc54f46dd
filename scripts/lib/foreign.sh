# shellcheck shell=bash
# Builds for Windows, aarch64 and i686 on x86-64 Linux, and runs the result on PoCL.

foreign_rust=1.95.0
foreign_dir=$drivers_dir/foreign-rust-$foreign_rust

fetch_foreign_rust() {
    have micromamba || die "the passes for other systems need micromamba"
    micromamba create -qy -p "$foreign_dir" -c conda-forge --no-deps \
        {rust,rust-src,rust-std-x86_64-unknown-linux-gnu}"=$foreign_rust"
}

# build_std FOLDER: compiles the standard library of $triple into FOLDER, since conda-forge has few.
build_std() (
    local work start
    work=$(mktemp -d)
    new_project "$work/empty"
    cd "$work/empty" && mv src/main.rs src/lib.rs && mkdir -p "$1/lib" || exit
    export RUSTC_BOOTSTRAP=1 RUSTFLAGS=-Awarnings
    cargo build -q --release -Zbuild-std=std,test --target "$triple" --target-dir target || exit
    rm "target/$triple/release/deps/libempty"*
    cp "target/$triple/release/deps/"*.{rlib,rmeta} "$1/lib" || exit
    [[ $triple != *windows* ]] || for start in rsbegin rsend; do
        rustc --target "$triple" --emit obj -o "$1/lib/$start.o" \
            "$foreign_dir/lib/rustlib/src/rust/library/rtstartup/$start.rs" || exit
    done
    rm -rf "$work"
)

# fetch_pocl_for ARCHITECTURE FOLDER: unpacks PoCL, the loader and all that they need.
fetch_pocl_for() {
    local state=$2/apt package
    mkdir -p "$state/"{lists,archives}/partial && : >"$state/status" || return
    local apt=(apt-get -qq -o "Dir::State=$state" -o "Dir::State::status=$state/status"
        -o "Dir::Cache=$state" -o "APT::Architecture=$1" -o "APT::Architectures=$1" -o APT::Sandbox::User=root)
    "${apt[@]}" update &&
        "${apt[@]}" install -yd --no-install-recommends pocl-opencl-icd ocl-icd-libopencl1 libc6-dev || return
    for package in "$state/archives/"*.deb; do dpkg-deb -x "$package" "$2" || return; done
    rm -rf "$state"
}

# Makes a Wine prefix with the library from which Rust takes random numbers, which Wine 8 lacks, and
# with a program for each of the host's tools that the tests run.
make_wine_prefix() {
    local system=$WINEPREFIX/drive_c/windows/system32 tool llvm
    choose_llvm
    wineboot --init && wineserver --wait &&
        $gnu-gcc -shared "$root/scripts/lib/wine/random.c" -ladvapi32 -o "$system/bcryptprimitives.dll" &&
        cc -shared -fPIC "$root/scripts/lib/wine/keep_signals.c" -o "$WINEPREFIX/keep_signals.so" &&
        $gnu-gcc -municode "$root/scripts/lib/wine/host_tool.c" -o "$system/cc-windows.exe" || return
    for tool in {clang,llvm-spirv}-$llvm spirv-{as,dis,val,link}; do
        cp "$system/cc-windows.exe" "$system/$tool.exe" || return
    done
}

# write_compiler NAME OPTION...: a C compiler for the system, which also finds OpenCL's headers and loader.
write_compiler() {
    mkdir -p "$tools/include" "$tools/$gnu"
    [ -z "${libraries-}" ] || ln -sf "$libraries/libOpenCL.so.1" "$tools/$gnu/libOpenCL.so"
    ln -sfn /usr/include/CL "$tools/include/CL"
    printf '#!/bin/sh\nexec %s "$@" %s\n' "$gnu-gcc" "$(printf '%q ' "-I$tools/include" "-L$tools/$gnu" "${@:2}")" >"$tools/$1.new"
    chmod +x "$tools/$1.new"
    mv "$tools/$1.new" "$tools/$1"
}

# use_system windows|aarch64|i686: installs what is missing, and exports what makes Cargo build for
# that system and run there, on PoCL.
use_system() {
    [[ $(uname -m) == x86_64 && $(cat /etc/debian_version) == 12* ]] ||
        die "the passes for other systems need Debian 12 on x86-64"
    local triple gnu runner='' tree=$drivers_dir/debian-$1 tools=$drivers_dir/foreign-tools libraries
    emulation=()
    use_driver pocl
    case $1 in
    windows)
        triple=x86_64-pc-windows-gnu gnu=x86_64-w64-mingw32 runner=wine
        apt_install wine wine64 gcc-mingw-w64-x86-64-win32
        # As on Windows, an OpenCL.dll beside the program comes before the system's.
        export WINEPREFIX=$drivers_dir/wine WINEDEBUG=-all WINEDLLOVERRIDES=opencl=n,b
        once "$WINEPREFIX" make_wine_prefix
        write_compiler cc-windows
        # With random addresses, Debian's Wine sometimes finds its own taken, and starts no process.
        emulation=("LD_PRELOAD=$WINEPREFIX/keep_signals.so" setarch --addr-no-randomize)
        ;;
    aarch64)
        triple=aarch64-unknown-linux-gnu gnu=aarch64-linux-gnu runner=qemu-aarch64
        apt_install qemu-user gcc-aarch64-linux-gnu libc6-dev-arm64-cross
        once "$tree" fetch_pocl_for arm64 "$tree"
        libraries=$tree/usr/lib/aarch64-linux-gnu
        write_compiler cc-aarch64
        export QEMU_LD_PREFIX=$tree QEMU_CPU=cortex-a72 TEST_RUNNER=$runner TEST_TIME_SCALE=10
        ;;
    i686)
        triple=i686-unknown-linux-gnu gnu=i686-linux-gnu
        apt_install gcc-i686-linux-gnu libc6-dev-i386-cross
        once "$tree" fetch_pocl_for i386 "$tree"
        libraries=$tree/usr/lib/i386-linux-gnu
        write_compiler cc-i686 "-Wl,--dynamic-linker=$tree/lib/ld-linux.so.2"
        ;;
    esac
    once "$foreign_dir" fetch_foreign_rust
    local prefix=${triple^^}
    prefix=CARGO_TARGET_${prefix//-/_}
    export PATH=$foreign_dir/bin:$tools:$PATH TEST_CC=cc-$1 "${prefix}_LINKER=cc-$1"
    [ -z "$runner" ] || export "${prefix}_RUNNER=$runner"
    once "$foreign_dir/lib/rustlib/$triple" build_std "$foreign_dir/lib/rustlib/$triple"
    export CARGO_BUILD_TARGET=$triple CARGO_TARGET_DIR=$target/foreign
    [ "$1" != windows ] || return 0
    # The host's programs pass over libraries that are for another processor.
    export LD_LIBRARY_PATH=$libraries:${libraries/\/usr\/lib\///lib/}
    # PoCL links each kernel. These would mislead the host's linker, so a build does not get them.
    emulation=("COMPILER_PATH=/usr/$gnu/bin" "LIBRARY_PATH=$(dirname "$($gnu-gcc -print-libgcc-file-name)")")
}

# emulated COMMAND...: runs a command that starts programs of the system that use_system has chosen.
emulated() { env "${emulation[@]}" "$@"; }

# The SPIR-V cases that need only the tools of scripts/test.
foreign_cases='khronos/* assembly/* language/*/O0 language/*/O2 real/*/O2'

# Takes the modules and the reference results from the host, and compares the system's with them.
spirv_corpus() {
    export SPIRV_PROOF_CASES=$foreign_cases SPIRV_PROOF_JOBS
    SPIRV_PROOF_JOBS=$(nproc)
    (on intel cargo test -q --workspace --test spirv -- prepare --exact --ignored)
    use_system "$1"
    local store=$CARGO_TARGET_DIR/$CARGO_BUILD_TARGET/debug/deps/testkit
    mkdir -p "$store"
    cp -ru "$target/debug/deps/testkit/spirv-proof" "$store"
    SPIRV_PROOF_REFERENCE=Portable emulated "${nextest[@]}" --binaries-metadata "$logs/$1.json" \
        -P aarch64 --ignore-default-filter --run-ignored only --success-output final -E 'test(=all_agree_with_the_reference)'
}

build_for() {
    use_system "$1"
    build "$1" --workspace --exclude={codegen,spirv-grammar,typed-tests,ocl-dyn-build}
}

tests_for() {
    use_system "$1"
    # Wine's server would otherwise start with the first test, and hold on to its output.
    [ "$1" != windows ] || { wineserver --persistent=60 && wineboot; } >/dev/null 2>&1 || true
    local profile=foreign
    [ "$1" != aarch64 ] || profile=aarch64
    emulated "${nextest[@]}" --binaries-metadata "$logs/$1.json" -P $profile "${matching[@]}"
}

example_for() {
    use_system "$1"
    local runner=CARGO_TARGET_${CARGO_BUILD_TARGET^^}_RUNNER
    runner=${runner//-/_}
    local program=("$CARGO_TARGET_DIR/$CARGO_BUILD_TARGET/debug/examples/$2"{.exe,})
    [ -e "${program[0]}" ] || program=("${program[1]}")
    in_empty_folder emulated ${!runner-} "${program[0]}"
}

# other_system NAME: the whole pass.
other_system() {
    local name
    check "$1/build" build_for "$1"
    ! grep -q ^FAILED "$logs/$1/results" || return 0
    check "$1/tests" tests_for "$1"
    for name in $(example_names); do check "$1/$name" example_for "$1" "$name"; done
    [ "$1" != aarch64 ] || [ -n "$filter" ] || check "$1/spirv" spirv_corpus "$1"
}
