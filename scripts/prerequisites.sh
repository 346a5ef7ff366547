# Installs what building and running voxlight needs, if the machine lacks it. The scripts beside
# this one source it from the repository's root.

PATH="$PATH:${CARGO_HOME:-$HOME/.cargo}/bin"
voxlight="${CARGO_TARGET_DIR:-target}/release/voxlight"

has() { command -v "$1" >/dev/null; }

fail() {
    echo "error: $1" >&2
    exit 1
}

as_root() {
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Takes a description, then the package names for apt, dnf and pacman.
install_packages() {
    [ "$(id -u)" = 0 ] || has sudo || fail "install $1 as root, then run this again"
    echo "Installing $1" >&2
    if has apt-get; then
        as_root apt-get update -qq
        as_root env DEBIAN_FRONTEND=noninteractive apt-get install -qq --no-install-recommends $2
    elif has dnf; then
        as_root dnf install -y $3
    elif has pacman; then
        as_root pacman -S --needed --noconfirm $4
    else
        fail "install $1, then run this again"
    fi
}

need_compilers() {
    has cargo || fail "install Rust (https://rustup.rs), then run this again"
    has "${CXX:-c++}" || install_packages "a C++ compiler" g++ gcc-c++ gcc
}

need_linters() {
    { cargo fmt --version && cargo clippy --version; } >/dev/null 2>&1 ||
        rustup component add rustfmt clippy
}

# The built program is asked, because only a driver that opens is of use. With no GPU, conda-forge's
# Mesa is preferred: it runs these kernels several times faster than that of Debian 12.
need_adapter() {
    if has micromamba && [ "$(uname -sm)" = "Linux x86_64" ] && ! has_gpu; then
        own="$PWD/target/mesa"
        export VK_DRIVER_FILES="${VK_DRIVER_FILES:-$own/share/vulkan/icd.d/lvp_icd.x86_64.json}"
        if [ ! -f "$VK_DRIVER_FILES" ]; then
            echo "Installing Mesa's software Vulkan driver in $own" >&2
            micromamba create --yes --quiet --prefix "$own" --channel conda-forge \
                mesa-lavapipe=26.2.3 >&2
        fi
    fi
    "$voxlight" doctor >/dev/null 2>&1 && return
    install_packages "Mesa's software Vulkan driver" "mesa-vulkan-drivers libvulkan1" \
        "mesa-vulkan-drivers vulkan-loader" "vulkan-swrast vulkan-icd-loader"
    "$voxlight" doctor
}

has_gpu() { "$voxlight" doctor 2>/dev/null | grep -Eq "(discrete|integrated|virtual) GPU"; }

# A virtual display, and the hands that work the viewer on it.
need_display() {
    [ "$(uname)" != Linux ] || { has Xvfb && has xdotool; } ||
        install_packages "Xvfb and xdotool" \
            "xvfb xdotool libxkbcommon-x11-0 libxcursor1 libxi6 libx11-xcb1" \
            "xorg-x11-server-Xvfb xdotool libxkbcommon-x11 libXcursor libXi libX11-xcb" \
            "xorg-server-xvfb xdotool libxkbcommon-x11 libxcursor libxi"
}

# Puts Python and the pinned tools on the path, from a virtual environment in .venv.
need_python_tools() {
    pins=integrations/python/requirements-dev.txt
    export PIP_DISABLE_PIP_VERSION_CHECK=1
    if ! cmp -s "$pins" .venv/installed.txt; then
        python3 -c "import ensurepip" 2>/dev/null ||
            install_packages "Python" "python3 python3-venv" python3 python
        python3 -c "import sys; sys.exit(sys.version_info < (3, 11))" ||
            fail "the pinned tools need Python 3.11 or later as python3"
        python3 -m venv --clear .venv
        .venv/bin/pip install --quiet --no-compile --requirement "$pins"
        cp "$pins" .venv/installed.txt
    fi
    PATH="$PWD/.venv/bin:$PATH"
}

# OpenVDB has no wheel, so the tests run it in the system's own Python, or in OPENVDB_PYTHON.
need_openvdb() {
    export OPENVDB_PYTHON="${OPENVDB_PYTHON:-/usr/bin/python3}"
    for module in openvdb pyopenvdb; do
        "$OPENVDB_PYTHON" -c "import numpy, $module" 2>/dev/null && return
    done
    install_packages "OpenVDB for Python" python3-openvdb "python3-openvdb python3-numpy" \
        "openvdb python-numpy"
}

need_glslang() {
    has glslangValidator || install_packages "glslang" glslang-tools glslang glslang
}

# Debian has no package of the .NET SDK.
can_get_dotnet() { has dotnet || has micromamba || [ -d target/dotnet ]; }

# Puts the .NET SDK on the path, and defines `csc`, which is far quicker to start than MSBuild.
need_dotnet() {
    own="$PWD/target/dotnet"
    PATH="$PATH:$own/lib/dotnet"
    if ! has dotnet; then
        has micromamba || fail "install the .NET SDK, 10 or later (https://dot.net), then run this again"
        echo "Installing the .NET SDK in $own" >&2
        micromamba create --yes --quiet --prefix "$own" --channel conda-forge dotnet-sdk >&2
    fi
    export DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 DOTNET_CLI_TELEMETRY_OPTOUT=1 DOTNET_NOLOGO=1
    dotnet_sdk=$(dotnet --list-sdks | sed -n '$s/^\([^ ]*\) \[\(.*\)\]$/\2\/\1/p')
    [ -n "$dotnet_sdk" ] || fail "this dotnet has no SDK: install one, 10 or later (https://dot.net)"
    export DOTNET_ROOT="${dotnet_sdk%/sdk/*}"
}

csc() { dotnet "$dotnet_sdk/Roslyn/bincore/csc.dll" -nologo "$@"; }
