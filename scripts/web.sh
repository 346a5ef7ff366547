# What building the npm package needs. Source it after prerequisites.sh.

. scripts/targets.sh

need_web_tools() {
    need_compilers
    need_target wasm32-unknown-unknown
    has npm || fail "install Node.js, 20.19 or later (https://nodejs.org), then run this again"
    installed=integrations/web/node_modules/.installed
    if ! cmp -s integrations/web/package-lock.json $installed; then
        (cd integrations/web && npm ci --no-audit --no-fund)
        cp integrations/web/package-lock.json $installed
    fi
}

need_chromium() {
    [ -n "${CHROMIUM:-}" ] || has chromium || has chromium-browser ||
        install_packages Chromium chromium chromium chromium
}
