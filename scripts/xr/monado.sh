# shellcheck shell=bash
# Unpacks Monado, an OpenXR runtime, in the build folder. Debian 12 does not have it, so it comes from Debian 13, with all its libraries.

monado=$build_dir/monado

install_monado() {
    [[ ! -d $monado ]] || return 0
    has_command apt-get || die "Monado is taken from Debian's packages, and there is no apt-get."
    local work=$monado.new mirror package
    local apt=(apt-get -qq -o "Dir::State=$work/state" -o "Dir::State::status=$work/state/status" -o "Dir::Cache=$work/cache"
        -o "Dir::Etc::SourceList=$work/sources.list" -o Dir::Etc::SourceParts=- -o "APT::Sandbox::User=$(id -un)")
    # shellcheck disable=SC2016
    mirror=$(apt-get indextargets --no-release-info --format '$(REPO_URI)' | grep -m1 '/debian/$') ||
        die "Monado is taken from Debian's packages, and apt has no Debian mirror."
    say "Unpacking Debian 13's Monado in $monado"
    rm -rf -- "$work"
    mkdir -p "$work"/{state/lists/partial,cache/archives/partial,root}
    touch "$work/state/status"
    echo "deb [signed-by=/usr/share/keyrings/debian-archive-keyring.gpg] $mirror trixie main" >"$work/sources.list"
    "${apt[@]}" update >&2
    "${apt[@]}" install -y --download-only --no-install-recommends \
        monado-service libopenxr1-monado libopenxr-loader1 mesa-vulkan-drivers libvulkan1 >&2
    for package in "$work"/cache/archives/*.deb; do dpkg-deb --extract "$package" "$work/root"; done
    mv -- "$work/root" "$monado"
    rm -rf -- "$work"
}
