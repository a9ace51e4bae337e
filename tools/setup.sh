# Sourced by tools/run, tools/test and .ci/run, which set `root` to the project's top folder.
# Everything here prints to stderr, to leave stdout to the server.

# Debian packages. PACKAGE:COMMAND is not needed if the command is there from any source.
libraries="libuv1-dev libmsgpack-dev libyaml-dev libjansson-dev libxxhash-dev libzstd-dev
    libwslay-dev libhttp-parser-dev libsodium-dev libcsv-dev"
build_packages="gcc:cc libc6-dev cmake:cmake ninja-build:ninja pkgconf:pkg-config $libraries
    clang:clang lld:wasm-ld wasi-libc libclang-rt-dev-wasm32"
test_packages="g++:c++ libcriterion-dev python3-pytest python3-yaml python3-msgpack python3-jsonschema
    python3-websockets graphviz:dot libsdl2-dev xvfb:xvfb-run xauth:xauth chromium:chromium
    python3-kubernetes locales time valgrind:valgrind nodejs:node npm:npm man-db:man zsh:zsh git:git
    sqlite3:sqlite3 nginx-light openssl:openssl firefox-esr:firefox-esr
    mono-mcs:mcs libmono-system-core4.0-cil godot3-runner:godot3-runner libgl1-mesa-dri libglx-mesa0
    gcc-mingw-w64-x86-64-win32:x86_64-w64-mingw32-gcc wine:wine wine64"
packaging_packages="dpkg-dev:dpkg-shlibdeps file:file"

cores=$(getconf _NPROCESSORS_ONLN)

have() {
    command -v "$1" >/dev/null
}

is_installed() {
    case $1 in *:*) have "${1#*:}" && return ;; esac
    dpkg-query -W -f '${Status}' "${1%:*}" 2>/dev/null | grep -q 'ok installed'
}

apt_get() {
    set -- env DEBIAN_FRONTEND=noninteractive apt-get -qq -o DPkg::Lock::Timeout=300 "$@"
    if [ "$(id -u)" = 0 ]; then "$@"; else sudo "$@"; fi
}

# Installs those of the packages that are missing. Without apt there is no telling which are, so
# they are kept in `unchecked`, to be named if the build cannot be configured.
install_packages() {
    missing=
    for package in "$@"; do
        is_installed "$package" || missing="$missing ${package%:*}"
    done
    if ! have apt-get; then
        unchecked="${unchecked:-}$missing"
    elif [ -n "$missing" ]; then
        echo "Installing$missing"
        apt_get update || true # One broken source need not stop us.
        apt_get install -y --no-install-recommends $missing || {
            echo "Could not install them. As root, run: apt-get install$missing"
            exit 2
        }
    fi
} >&2

install_node_modules() {
    if ! [ "$root/tests/node_modules/.package-lock.json" -nt "$root/tests/package-lock.json" ]; then
        (cd "$root/tests" && npm ci --no-audit --no-fund --ignore-scripts)
    fi
} >&2

# configure FOLDER [CMAKE OPTION...]
configure() {
    folder=$root/$1
    shift
    CMAKE_GENERATOR=Ninja cmake -S "$root" -B "$folder" --log-level=WARNING "$@" >/dev/null || {
        [ -z "${unchecked:-}" ] || echo "Install this system's versions of:$unchecked"
        exit 2
    }
} >&2

# build FOLDER [TARGET]
build() {
    cmake --build "$root/$1" --parallel "$cores" ${2:+--target "$2"}
} >&2

# run_tests FOLDER [CTEST OPTION...]
run_tests() {
    folder=$root/$1
    shift
    ctest --test-dir "$folder" --parallel "$cores" --output-on-failure --no-tests=error "$@"
}
