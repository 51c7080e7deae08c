# Sourced by `tests/run` and `.ci/release`.

# Installs those of the Debian packages that are missing. Without apt, it only names them.
install_packages() {
    if ! command -v apt-get >/dev/null; then
        echo "some checks will fail without your system's equivalents of: $*" >&2
        return
    fi
    local missing=() package apt=(env DEBIAN_FRONTEND=noninteractive apt-get)
    for package in "$@"; do
        [ "$(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null)" = installed ] || missing+=("$package")
    done
    [ ${#missing[@]} -gt 0 ] || return 0
    [ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
    "${apt[@]}" update
    "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
}

# What it takes to draw with Mesa's software Vulkan driver, in windows on an Xvfb display.
graphics=(libvulkan1 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 mesa-vulkan-drivers xvfb)
# Without this variable, Mesa complains each time a device is opened.
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}
