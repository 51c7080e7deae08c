# Sourced by `tests/run` and `.ci/release`. Installs what a window needs where there is no screen:
# Mesa's software Vulkan driver and an Xvfb display.
packages=(libvulkan1 libx11-xcb1 libxcursor1 libxi6 libxkbcommon-x11-0 mesa-vulkan-drivers xauth xdotool xvfb)
is_installed() { [ "$(dpkg-query -W -f '${db:Status-Status}' "$1" 2>/dev/null)" = installed ]; }
if command -v apt-get >/dev/null; then
    missing=()
    for package in "${packages[@]}"; do is_installed "$package" || missing+=("$package"); done
    if [ ${#missing[@]} -gt 0 ]; then
        apt=(env DEBIAN_FRONTEND=noninteractive apt-get)
        [ "$(id -u)" = 0 ] || apt=(sudo "${apt[@]}")
        "${apt[@]}" update
        "${apt[@]}" install -y --no-install-recommends "${missing[@]}"
    fi
elif ! command -v Xvfb >/dev/null || ! command -v xdotool >/dev/null; then
    echo "the window tests will fail without your system's equivalents of: ${packages[*]}" >&2
fi
# Without this variable, Mesa complains each time a device is opened.
export XDG_RUNTIME_DIR=${XDG_RUNTIME_DIR:-${TMPDIR:-/tmp}}
