# Installs the compilers that make the modules of the SPIR-V tests, and the kernels that those include.

fetch_zig() {
    python3 -m venv "$1" && "$1/bin/pip" install -q --disable-pip-version-check ziglang==0.17.1
}

fetch_dpcpp() {
    have micromamba || die "DPC++ needs micromamba"
    micromamba create -qy -p "$1" -c conda-forge dpcpp_impl_linux-64=2025.3 gxx_linux-64
}

fetch_kernels() { unpack_sources "$1" darktable python3-pyopencl python3-silx; }

install_producers() {
    local tool
    apt_install clang-15 llvm-spirv-15 clang-22 spirv-tools python3-venv
    for tool in zig-0.17.1 dpcpp-2025.3 kernels; do
        once "$drivers_dir/$tool" "fetch_${tool%-*}" "$drivers_dir/$tool"
    done
}
