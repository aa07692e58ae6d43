# shellcheck shell=bash disable=SC2154,SC2317
# The Windows part of scripts/test-platforms, whose functions and variables it uses.

need_wine() {
    need x86_64-w64-mingw32-gcc gcc-mingw-w64-x86-64-win32
    need wine wine wine64
    if $only_replay; then return; fi
    need import imagemagick
    need_vulkan
    need_window_libraries
    need_test_tools
}

# Makes a Wine prefix of its own, with what the tests need and Wine lacks.
start_wine() {
    local tools=$out/wine/tools name
    mkdir -p "$tools"
    for name in bcryptprimitives vulkan-1; do
        x86_64-w64-mingw32-gcc -shared -o "$tools/$name.dll" "scripts/wine/$name.c"
    done
    x86_64-w64-mingw32-gcc -municode -o "$tools/lame.exe" scripts/wine/host-tool.c
    for name in oggenc flac; do cp -- "$tools/lame.exe" "$tools/$name.exe"; done

    export WINEPREFIX=$out/wine/prefix WINEDEBUG=-all WINEDLLOVERRIDES='mscoree=;mshtml=;winemenubuilder.exe=;vulkan-1=n'
    export WINEPATH=$tools HOST_TOOL_FOLDER=$tools LC_ALL=C.UTF-8
    # Wine plays sound through ALSA, which discards it.
    export ALSA_CONFIG_PATH=$root/tests/engine/sounds/null.conf PULSE_SERVER=disabled:
    unset DISPLAY WAYLAND_DISPLAY
    if ! $only_replay; then
        rm -f -- "$out/display"
        start Xvfb -displayfd 1 -screen 0 1400x900x24 -nolisten tcp -noreset >"$out/display"
        await Xvfb test -s "$out/display"
        DISPLAY=:$(<"$out/display")
        export DISPLAY
    fi
    [[ -d $WINEPREFIX ]] || wineboot --init
    cp -- "$tools/vulkan-1.dll" "$WINEPREFIX/drive_c/windows/system32/"
}

# It ends only the programs of that prefix.
stop_wine() { [[ ${WINEPREFIX:-} != "$out/wine/prefix" ]] || wineserver --kill || true; }

test_windows() {
    local target=x86_64-pc-windows-gnu
    # With the same packages throughout, the solver is built once.
    local packages=(--package b3d --package b3d-api --package b3d-physics --target "$target")
    built=$out/$target/debug
    use_std $target
    cargo build "${packages[@]}" --example replay
    start_wine
    replay wine "$built/examples/replay.exe"
    if $only_replay; then return; fi

    prefer_newer_validation_layer
    export VK_INSTANCE_LAYERS=VK_LAYER_KHRONOS_validation
    export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine B3D_TEST_DEMOS=$built/examples
    cargo build "${packages[@]}" --lib --examples
    play_readme_game
    run_tests physics cargo test --no-fail-fast "${packages[@]}" --test world --test replay
    run_tests unit cargo test --no-fail-fast "${packages[@]}" --lib
    run_tests engine engine_tests
}

# Two tests set variables for the Vulkan loader. A program under Wine cannot set those of Linux's loader, so here
# they are set outside.
engine_tests() {
    local engine=(cargo test --no-fail-fast "${packages[@]}" --test engine -- --exact)
    local driver=startup::with_no_driver_the_error_says_what_to_install_and_physics_runs
    local layer=startup::validation_is_really_asked_for
    "${engine[@]}" --skip $driver --skip $layer
    B3D_TEST_CHILD=1 VK_DRIVER_FILES=/absent.json VK_ICD_FILENAMES=/absent.json "${engine[@]}" $driver
    B3D_TEST_CHILD=1 B3D_VALIDATE=1 WINEDLLOVERRIDES=vulkan-1=b "${engine[@]}" $layer
}

# The game gains one line, which reports a key. It never calls b3d_end.
play_readme_game() {
    local game=$out/game window libraries
    first_block rust README.md |
        sed '/while b3d_running/a if b3d_key_hit(KEY_SPACE) { println!("Space was hit"); }' >"$game.rs"
    # It links to the engine that is already built. A crate of its own would build another.
    mapfile -t libraries < <(sed -n 's/^cargo:rustc-link-search=/-L/p' "$built"/build/*/output)
    "${RUSTC:-rustc}" --edition 2024 --target "$target" -o "$game.exe" "$game.rs" "${libraries[@]}" \
        --extern "b3d_api=$built/libb3d_api.rlib" -L "dependency=$built/deps" -L "dependency=$out/debug/deps"
    start openbox --sm-disable
    B3D_VALIDATE=1 timeout 300 wine "$game.exe" >"$game.log" 2>&1 &
    local process=$!

    window=$(timeout 90 xdotool search --sync --onlyvisible --name '^game$')
    # shows GEOMETRY CONDITION: tests a part of the window, in ImageMagick's terms.
    shows() { import -window "$window" "$game.png" && (($(identify -format "%[fx:$2]" "$game.png[$1]"))); }
    await "the game to draw its red blocks" shows 200x100+540+300 "mean.r>2*mean.b"
    await "the game to draw its blue sky" shows 1280x150+0+0 "mean.b>1.5*mean.r&&standard_deviation.b<0.01"
    xdotool windowactivate --sync "$window" key space
    await "the game to take a key" grep -q "Space was hit" "$game.log"

    xdotool mousemove --window "$window" 640 300 click 1
    await "a ball to reach the blocks" shows 40x40+620+260 "mean.b>mean.r"

    xdotool key alt+F4
    wait $process || die "The game ended with status $?: $(<"$game.log")"
    ! grep -i '^b3d \(error\|warning\)\|validation\|panicked' "$game.log" || die "The game complained."
    note "the README's game draws, takes keys and clicks, and exits"
}
