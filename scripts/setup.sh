# shellcheck shell=bash
# Finds and installs what the other scripts need. They source it, call the need_* functions, then
# install_missing.

root=$(cd -- "$(dirname -- "${BASH_SOURCE[0]}")/.." >/dev/null && pwd)
build_dir=${CARGO_TARGET_DIR:-$root/target}
[[ $build_dir == /* ]] || build_dir=$PWD/$build_dir

missing_things=()
missing_packages=()

say() { printf '%s\n' "$*" >&2; }
die() { say "$@"; exit 1; }
has_command() { command -v "$1" >/dev/null; }
is_linux() { [[ $(uname -s) == Linux ]]; }

# first_block LANGUAGE PAGE
first_block() { awk -v fence="\`\`\`$1" '/^```$/ && inside { exit } inside; index($0, fence) == 1 { inside = 1 }' "$2"; }

# Only Linux can lack a display.
has_display() { ! is_linux || [[ -n ${DISPLAY:-}${WAYLAND_DISPLAY:-} ]]; }

has_gpu() { compgen -G '/dev/dri/renderD*' >/dev/null || [[ -e /dev/nvidia0 ]]; }

has_library() {
    if is_linux; then
        [[ $(PATH=$PATH:/sbin:/usr/sbin ldconfig -p 2>/dev/null) == *"$1.so"* ]]
    else
        [[ -e /opt/homebrew/lib/$1.dylib || -e /usr/local/lib/$1.dylib ]]
    fi
}

# Whether a driver or layer is registered with the Vulkan loader. Takes a pattern below vulkan/.
has_manifest() {
    local dir
    for dir in /usr/share /usr/local/share /etc /usr/local/etc /opt/homebrew/{share,etc}; do
        if compgen -G "$dir/vulkan/$1" >/dev/null; then return 0; fi
    done
    return 1
}

# lacks DESCRIPTION DEBIAN_PACKAGE...
lacks() {
    missing_things+=("$1")
    missing_packages+=("${@:2}")
}

need_build_tools() {
    has_command cargo || PATH=${CARGO_HOME:-${HOME:-}/.cargo}/bin:$PATH
    has_command cargo || die "Rust is not installed: cargo is not on the PATH. Install it with rustup."
    has_command cc || lacks "a C compiler, to link with" gcc libc6-dev
}

# Jolt is C++, and is built with CMake.
need_peer_tools() {
    has_command c++ || lacks "a C++ compiler" g++
    has_command cmake || lacks CMake cmake
    has_command make || lacks make make
}

need_vulkan() {
    has_library libvulkan || lacks "the Vulkan loader" libvulkan1
    if ! is_linux; then
        has_manifest 'icd.d/*.json' || lacks "a Vulkan driver (MoltenVK on macOS)"
    elif has_gpu; then
        has_manifest 'icd.d/*.json' || lacks "a Vulkan driver" mesa-vulkan-drivers
    else
        has_manifest 'icd.d/lvp_*.json' || lacks "lavapipe, Mesa's software Vulkan driver" mesa-vulkan-drivers
    fi
}

need_window_libraries() {
    is_linux || return 0
    local pair
    for pair in libX11:libx11-6 libX11-xcb:libx11-xcb1 libxcb:libxcb1 libXcursor:libxcursor1 libXi:libxi6 \
        libxkbcommon:libxkbcommon0 libxkbcommon-x11:libxkbcommon-x11-0; do
        has_library "${pair%:*}" || lacks "${pair%:*}" "${pair#*:}"
    done
}

need_test_tools() {
    has_manifest 'explicit_layer.d/VkLayer_khronos_validation.json' ||
        lacks "the Vulkan validation layer" vulkan-validationlayers
    local pair
    for pair in oggenc:vorbis-tools lame:lame flac:flac; do
        has_command "${pair%:*}" || lacks "${pair%:*}" "${pair#*:}"
    done
    is_linux || return 0
    has_library libasound || lacks "the ALSA library" libasound2
    has_library libEGL_mesa || lacks "Mesa's OpenGL, for weston" libegl-mesa0 libgl1-mesa-dri
    has_library libwayland-client || lacks libwayland-client libwayland-client0
    for pair in Xvfb:xvfb xauth:xauth xdotool:xdotool setxkbmap:x11-xkb-utils openbox:openbox weston:weston \
        umockdev-run:umockdev; do
        has_command "${pair%:*}" || lacks "${pair%:*}" "${pair#*:}"
    done
}

install_missing() {
    ((${#missing_things[@]})) || return 0
    say "This machine lacks:"
    printf '  - %s\n' "${missing_things[@]}" >&2
    if ! is_linux || ! has_command apt-get; then
        # They may be somewhere that the checks do not look, so this is no reason to stop.
        say "Install these with your system's package manager. Trying without them."
        return 0
    fi

    local apt=(env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=120)
    if (($(id -u) != 0)); then
        has_command sudo || die "There is no sudo. As root, run: apt-get install ${missing_packages[*]}"
        apt=(sudo "${apt[@]}")
    fi
    say "Installing with apt-get: ${missing_packages[*]}"
    # One broken source fails the update, but the packages may come from another.
    "${apt[@]}" update >&2 || say "The package lists could not all be updated."
    "${apt[@]}" install -y --no-install-recommends "${missing_packages[@]}" >&2 ||
        die "That failed. As root, run: apt-get install ${missing_packages[*]}"
    missing_things=() missing_packages=()
}

# Debian 12's validation layer misses synchronisation hazards that conda-forge's newer build finds.
prefer_newer_validation_layer() {
    export VK_KHRONOS_VALIDATION_SYNCVAL_SHADER_ACCESSES_HEURISTIC=1
    if ! is_linux || ! has_command micromamba || [[ -n ${VK_LAYER_PATH:-} ]]; then return 0; fi

    local prefix=$build_dir/validation-layer
    if [[ ! -d $prefix/runtime ]] && ! install_validation_layer "$prefix"; then
        rm -rf -- "$prefix"
        say "That failed, so the tests use the system's validation layer."
        return 0
    fi
    export VK_LAYER_PATH=$prefix/share/vulkan/explicit_layer.d
    export LD_LIBRARY_PATH=$prefix/runtime${LD_LIBRARY_PATH:+:$LD_LIBRARY_PATH}
}

install_validation_layer() {
    local prefix=$1 layer=libVkLayer_khronos_validation.so links
    say "Installing conda-forge's Vulkan validation layer in $prefix"
    rm -rf -- "$prefix"
    timeout 300 micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
        vulkan-validation-layers >&2 || return 1
    links=$(ldd "$prefix/lib/$layer" 2>&1) && [[ $links != *"not found"* ]] || return 1
    # Only the layer and its C++ runtime go on the library path, so that X11 stays the system's.
    mkdir "$prefix/runtime" && ln -s ../lib/{"$layer",libstdc++.so.6,libgcc_s.so.1} "$prefix/runtime"
}

rust_version() { rustc --version | cut -d' ' -f2; }
has_std() { compgen -G "$("${RUSTC:-rustc}" --print target-libdir --target "$1")/libstd-*.rlib" >/dev/null; }

# Readies cargo for a target, with the first standard library that can be had: the installed one, rustup's,
# conda-forge's, or one built from conda-forge's source. It may export RUSTC, so call it in a subshell.
use_std() {
    has_std "$1" && return
    has_command rustup && timeout 120 rustup target add "$1" >/dev/null 2>&1 && return
    has_command micromamba ||
        die "Rust's standard library for $1 is missing. Add it with rustup, or put micromamba on the PATH."
    use_private_toolchain
    has_std "$1" || { [[ $1 == *-msvc ]] && add_from_conda_forge "rust-std-$1" "$1"; } || build_std "$1"
}

# A copy of the compiler, which can take more targets without changing the user's own.
use_private_toolchain() {
    local own part folder
    own=$(rustc --print sysroot) toolchain=$build_dir/toolchain-$(rust_version)
    export RUSTC=$toolchain/bin/rustc
    [[ ! -d $toolchain ]] || return 0
    rm -rf -- "$toolchain.new"
    mkdir -p "$toolchain.new"/{bin,lib/rustlib}
    # rustc finds its sysroot from the real path of its library, so symbolic links would not do.
    for part in "$own"/bin/rustc "$own"/lib/lib* "$own/lib/rustlib/$(rustc --print host-tuple)"; do
        folder=$toolchain.new/$(dirname -- "${part#"$own"/}")
        cp -al -- "$part" "$folder" 2>/dev/null || cp -af -- "$part" "$folder"
    done
    mv -- "$toolchain.new" "$toolchain"
}

# add_from_conda_forge PACKAGE FOLDER: adds lib/rustlib/FOLDER to the private toolchain.
add_from_conda_forge() {
    local prefix=$toolchain/download
    say "Installing conda-forge's $1 in $toolchain"
    rm -rf -- "$prefix" "$toolchain/lib/rustlib/$2"
    timeout 300 micromamba create --yes --quiet --prefix "$prefix" --override-channels --channel conda-forge \
        --no-deps "$1=$(rust_version)" >&2 && mv -- "$prefix/lib/rustlib/$2" "$toolchain/lib/rustlib/" &&
        rm -rf -- "$prefix"
}

# Builds a target's standard library, as that of an empty crate, and adds it to the private toolchain.
build_std() (
    local source=$toolchain/lib/rustlib/src crate=$toolchain/build crates=std,test name
    local built=$crate/target/$1/release/deps
    [[ -d $source ]] || add_from_conda_forge rust-src src || die "Rust's source could not be installed."
    say "Building Rust's standard library for $1"
    mkdir -p "$crate/src"
    touch "$crate/src/lib.rs"
    printf '[package]\nname = "empty"\nedition = "2024"\n[workspace]\n' >"$crate/Cargo.toml"
    [[ $1 != wasm32-* ]] || crates=std,panic_abort
    export RUSTC_BOOTSTRAP=1
    # With bitcode, as in a released library, it can take part in link-time optimisation.
    RUSTFLAGS=-Cembed-bitcode=yes cargo build --quiet --release "-Zbuild-std=$crates" --target "$1" \
        --manifest-path "$crate/Cargo.toml" --target-dir "$crate/target" || exit
    if [[ $1 == *-windows-gnu ]]; then
        for name in rsbegin rsend; do
            "$RUSTC" --target "$1" --emit "obj=$built/$name.o" "$source/rust/library/rtstartup/$name.rs" || exit
        done
    fi
    mkdir -p "$toolchain/lib/rustlib/$1"
    mv -- "$built" "$toolchain/lib/rustlib/$1/lib"
    rm -rf -- "$crate"
)

# check_target TARGET ARGS...: `cargo check` for a target, with warnings denied. It needs no linker.
check_target() (
    use_std "$1"
    RUSTFLAGS="-D warnings" cargo check --manifest-path "$root/Cargo.toml" --target "$@"
)
