# What building for other platforms needs. Source it after prerequisites.sh.

windows=x86_64-pc-windows-gnu

need_target() {
    [ -d "$(rustc --print target-libdir --target "$1")" ] || rustup target add "$1"
}

need_windows_linker() {
    need_target $windows
    has x86_64-w64-mingw32-gcc ||
        install_packages "MinGW" gcc-mingw-w64-x86-64-win32 mingw64-gcc mingw-w64-gcc
}
