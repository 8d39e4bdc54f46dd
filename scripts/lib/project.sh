# shellcheck shell=bash
# Makes Cargo projects that use the library as any other would.

# new_project FOLDER DEPENDENCY...: a program with these lines as its dependencies.
new_project() {
    mkdir -p "$1/src"
    printf '%s\n' '[workspace]' '[package]' "name = \"${1##*/}\"" 'version = "0.0.0"' \
        'edition = "2024"' '[dependencies]' "${@:2}" >"$1/Cargo.toml"
    echo 'fn main() {}' >"$1/src/main.rs"
}

# multiply_project FOLDER SOURCE: the multiply example, with ocl-dyn from SOURCE and nothing else.
multiply_project() {
    new_project "$1" "ocl-dyn = { $2, features = [\"opencl_version_2_1\"] }"
    cp -pr "$root/examples/." "$1/src"
    mv "$1/src/03_spirv.rs" "$1/src/main.rs"
}

# particles_project FOLDER SOURCE: a copy of that example, with our crates from SOURCE, in which `&`
# stands for a crate's name.
particles_project() {
    rm -rf "$1"
    mkdir -p "$1"
    cp -r "$root/examples/particles/"{Cargo.toml,build.rs,kernels,src} "$1"
    sed -i -E "s|path = \"../../([a-z-]+)\"|${2//&/\\1}|" "$1/Cargo.toml"
    echo '[workspace]' >>"$1/Cargo.toml"
}

# Starts a project from the versions that the library is tested with.
pin_versions() { [ ! -e "$root/Cargo.lock" ] || cp "$root/Cargo.lock" "$1"; }

# seed_target FOLDER: starts a second target folder with what the first has compiled. Builds there
# neither wait for the first's lock nor replace the libraries that running tests have open.
seed_target() {
    [ ! -e "$1/debug" ] && [ -e "$target/debug/deps" ] || return 0
    mkdir -p "$1/debug/deps"
    cp -a "$target/debug/"{.fingerprint,build} "$1/debug"
    find "$target/debug/deps" -maxdepth 1 -name 'lib*' -exec cp -at "$1/debug/deps" {} +
}
