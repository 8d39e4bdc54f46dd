# shellcheck shell=bash
# Installs Debian packages, Rust, nextest and OpenCL drivers. Each function does nothing the
# second time.

root=$(cd "$(dirname "${BASH_SOURCE[0]}")/../.." && pwd)
target=$(realpath -m "${CARGO_TARGET_DIR:-$root/target}")
drivers_dir=${XDG_CACHE_HOME:-$HOME/.cache}/ocl-dyn-drivers
intel_version=2026.2.1
intel_dir=$drivers_dir/intel-$intel_version
pocl7_dir=$drivers_dir/pocl-7.1

say() { printf '%s\n' "$*" >&2; }
die() { say "error: $*"; exit 1; }
have() { command -v "$1" >/dev/null 2>&1; }

as_root() {
    if [ "$(id -u)" = 0 ]; then
        "$@"
    elif have sudo; then
        sudo "$@"
    else
        die "this needs root, and there is no sudo: $*"
    fi
}

# One apt-get at a time, since drivers are installed while Rust compiles.
apt_get() {
    mkdir -p "$drivers_dir"
    (
        flock 9
        as_root env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@"
    ) 9>"$drivers_dir/apt.lock"
}

apt_update() {
    [ -z "${apt_updated-}" ] || return 0
    apt_get update >&2 || say "apt-get update failed; using the package lists already here"
    apt_updated=yes
}

# apt_install PACKAGE...
apt_install() {
    have dpkg-query || die "only Debian and Ubuntu are set up for you; install the equivalent of: $*"
    local package missing=()
    for package; do
        [[ $(dpkg-query -W -f '${Status}' "$package" 2>/dev/null) == *'ok installed'* ]] ||
            missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    say "Installing with apt: ${missing[*]}"
    apt_update
    apt_get install -y --no-install-recommends "${missing[@]}" >/dev/null ||
        die "apt could not install: ${missing[*]}"
}

# unpack_sources DIR PACKAGE...: puts the packages' C and OpenCL C into DIR, and installs nothing.
unpack_sources() (
    apt_update
    mkdir -p "$1" && cd "$1" && apt-get -qq download "${@:2}" || exit
    for package in *.deb; do
        dpkg-deb --fsys-tarfile "$package" | tar -x --wildcards '*.[ch]*' && rm "$package" || exit
    done
)

# Sets `llvm` to a version for which the distribution has both clang and llvm-spirv: 15 if it can.
choose_llvm() {
    local versions=({15..25} 14)
    for llvm in "${versions[@]}"; do
        have "clang-$llvm" && have "llvm-spirv-$llvm" && return 0
    done
    apt_update
    for llvm in "${versions[@]}"; do
        apt-get -s install "clang-$llvm" "llvm-spirv-$llvm" >/dev/null 2>&1 && return 0
    done
    die "this distribution has no llvm-spirv package"
}

# Installs all that the tests need but Rust, with the named drivers.
# The build scripts of the typed kernels need these.
install_compilers() {
    local llvm
    choose_llvm
    apt_install spirv-tools "clang-$llvm" "llvm-spirv-$llvm"
}

install_test_tools() {
    local driver llvm intel='' packages
    mapfile -t packages < <(grep -v '^#' "$root/scripts/lib/packages.txt")
    for driver; do
        # shellcheck disable=SC2207
        packages+=($(driver_package "$driver"))
        if [ "$driver" = intel ]; then
            once "$intel_dir" fetch_intel &
            intel=$!
        fi
    done
    choose_llvm
    # Clang's own SPIR-V back end is tested where the distribution has it.
    have clang-22 || { apt_update && ! apt-get -s install clang-22 >/dev/null 2>&1; } ||
        packages+=(clang-22)
    apt_install "${packages[@]}" "clang-$llvm" "llvm-spirv-$llvm"
    [ -z "$intel" ] || wait "$intel"
    for driver; do (use_driver "$driver"); done
}

minimum_rust() { sed -n 's/^rust-version = "\(.*\)"/\1/p' "$root/Cargo.toml"; }

rust_is_recent() {
    have cargo && have rustc && printf '%s\n' "$(minimum_rust)" "$(rustc -V | cut -d' ' -f2)" | sort -CV
}

# Puts a recent enough cargo, and a linker, on PATH.
install_rust() {
    have cc || apt_install gcc libc6-dev
    rust_is_recent && return 0
    PATH=${CARGO_HOME:-$HOME/.cargo}/bin:$PATH
    rust_is_recent && return 0
    say "Rust $(minimum_rust) or later is needed. Installing the stable toolchain with rustup."
    if have rustup; then
        rustup toolchain install stable --profile minimal -c clippy -c rustfmt >&2
    else
        apt_install ca-certificates curl
        curl --proto '=https' -sSf https://sh.rustup.rs | sh -s -- -y --no-modify-path >&2
    fi
    export RUSTUP_TOOLCHAIN=stable
    rust_is_recent || die "could not install Rust $(minimum_rust) or later"
}

# Puts cargo-nextest on PATH. The oldest version that we accept builds with our oldest Rust.
install_nextest() {
    local version installed
    version=$(sed -n 's/^nextest-version = "\(.*\)"/\1/p' "$root/.config/nextest.toml")
    installed=$(cargo nextest --version 2>/dev/null | awk 'NR == 1 { print $2 }') || true
    printf '%s\n' "$version" "$installed" | sort -CV && return 0
    local folder=$drivers_dir/nextest-$version
    # Unoptimised, it builds in a fraction of the time, and it only starts processes.
    once "$folder" env -u CARGO_TARGET_DIR CARGO_PROFILE_DEV_DEBUG=false \
        cargo install -q --debug --locked --root "$folder" "cargo-nextest@$version" \
        --no-default-features --features default-no-update
    PATH=$folder/bin:$PATH
}

# once DIR COMMAND...: fills DIR with COMMAND unless that has already succeeded.
once() {
    local dir=$1
    shift
    [ -e "$dir/.complete" ] && return 0
    mkdir -p "$drivers_dir"
    (
        flock 9
        [ -e "$dir/.complete" ] && exit 0
        say "Installing into $dir"
        rm -rf "$dir"
        "$@" >&2 && touch "$dir/.complete"
    ) 9>"$dir.lock" || die "could not install into $dir"
}

fetch_intel() {
    python3 -c 'import ensurepip' 2>/dev/null || apt_install python3 python3-venv ca-certificates
    python3 -m venv "$intel_dir" &&
        "$intel_dir/bin/pip" install -q --disable-pip-version-check --no-cache-dir \
            "intel-opencl-rt==$intel_version" "intel-cmplr-lib-rt==$intel_version"
}

# The Debian package of a driver that comes from apt.
driver_package() {
    case $1 in
    pocl) echo pocl-opencl-icd ;;
    rusticl) echo mesa-opencl-icd ;;
    oclgrind) echo oclgrind ;;
    esac
}

# use_driver NAME: installs the driver, and exports what makes it the only one visible.
use_driver() {
    local name=$1 library
    # shellcheck disable=SC2046
    apt_install ocl-icd-libopencl1 $(driver_package "$name")
    case $name in
    pocl) library=$(cat /etc/OpenCL/vendors/pocl.icd) ;;
    rusticl)
        library=$(cat /etc/OpenCL/vendors/rusticl.icd) || die "this release's Mesa has no rusticl"
        export RUSTICL_ENABLE=llvmpipe
        ;;
    oclgrind)
        library=$(dpkg -L oclgrind | grep -m1 'liboclgrind-rt-icd\.so$')
        # It is not thread-safe, and tests share contexts.
        export RUST_TEST_THREADS=1
        ;;
    intel)
        [ "$(uname -m)" = x86_64 ] || die "Intel's CPU driver runs on x86-64 only"
        once "$intel_dir" fetch_intel
        library=$intel_dir/lib/libintelocl.so
        # This folder also holds the Khronos loader, which then takes the place of ocl-icd.
        export LD_LIBRARY_PATH=$intel_dir/lib${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
        ;;
    pocl7)
        [ -e "$pocl7_dir/.complete" ] || have micromamba || die "pocl7 needs micromamba"
        once "$pocl7_dir" micromamba create -qy -p "$pocl7_dir" -c conda-forge pocl-cpu=7.1
        library=$pocl7_dir/lib/libpocl.so.2
        ;;
    *) die "unknown driver '$name': choose pocl, intel, rusticl, oclgrind or pocl7" ;;
    esac

    local vendors=$drivers_dir/vendors/$name
    if [ "$(cat "$vendors/$name.icd" 2>/dev/null)" != "$library" ]; then
        mkdir -p "$vendors"
        echo "$library" >"$vendors/$name.icd"
    fi
    unset OCL_ICD_FILENAMES OCL_DYN_DEVICE OCL_DYN_LIBRARY
    export OCL_ICD_VENDORS=$vendors/ TEST_DRIVER=$name
}
