# shellcheck shell=sh
# Installing and building, for ./dev and .ci/run, which set $root. Nothing here reads standard input
# or writes standard output: those belong to the command that follows.
: "${root:?}"
venv=$root/build/venv
debian_packages=
brew_packages=

# want DEBIAN_PACKAGE BREW_PACKAGE TEST...: notes the package unless the test succeeds.
want() {
    debian=$1 brew=$2
    shift 2
    "$@" >/dev/null 2>&1 </dev/null && return
    debian_packages="$debian_packages $debian"
    brew_packages="$brew_packages $brew"
}

has_header() {
    for prefix in /usr /usr/local "$(brew --prefix 2>/dev/null)" "$(xcrun --show-sdk-path 2>/dev/null)/usr"; do
        for header in "$prefix/include/$1" "$prefix/include/$(uname -m)"-*/"$1"; do
            [ -f "$header" ] && return
        done
    done
    return 1
}

# shellcheck disable=SC2086 # the lists are meant to be split
install_wanted() {
    [ -n "$debian_packages" ] || return 0
    if command -v apt-get >/dev/null; then
        echo "Installing$debian_packages"
        sudo=
        [ "$(id -u)" = 0 ] || sudo=sudo
        if [ -n "$sudo" ] && ! command -v sudo >/dev/null; then
            echo "There is no sudo here. Run this as root, and try again: apt-get install$debian_packages"
            exit 1
        fi
        $sudo apt-get update -qq
        $sudo env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $debian_packages
    elif command -v brew >/dev/null; then
        echo "Installing$brew_packages"
        brew install $brew_packages
    else
        echo "Install your system's counterparts of these Debian packages, and try again:$debian_packages"
        exit 1
    fi
    debian_packages=
    brew_packages=
} >&2 </dev/null

need_build_tools() {
    want gcc "" command -v cc
    want libc6-dev "" has_header stdio.h
    want cmake cmake command -v cmake
    want ninja-build ninja command -v ninja
    want ca-certificates "" test -e /etc/ssl/certs/ca-certificates.crt -o ! -e /etc/debian_version
    want libsqlite3-dev "" has_header sqlite3.h
    want libpcre2-dev pcre2 has_header pcre2.h
    want libcmark-dev cmark has_header cmark.h
    want libyaml-dev libyaml has_header yaml.h
    want libmd-dev libmd has_header sha2.h
    want libzstd-dev zstd has_header zstd.h
    want libevent-dev libevent has_header event2/http.h
    want libcurl4-openssl-dev "" has_header curl/curl.h
    want libutf8proc-dev utf8proc has_header utf8proc.h
    install_wanted
}

# need_python_packages FILE: installs a requirements file into the environment in build/.
need_python_packages() {
    stamp=$venv/$(echo "$1" | tr / -)
    cmp -s "$root/$1" "$stamp" && return
    [ -x "$venv/bin/pip" ] || python3 -m venv "$venv"
    "$venv/bin/pip" install -q -r "$root/$1"
    cp "$root/$1" "$stamp"
} >&2 </dev/null

need_package_tools() {
    want git git command -v git
    want npm node command -v npm
    want dpkg-dev "" test -x /usr/bin/dpkg-shlibdeps -o ! -e /etc/debian_version
    want file "" command -v file
    need_build_tools
}

need_test_tools() {
    want zsh zsh command -v zsh
    want fish fish command -v fish
    want man-db "" command -v man
    want libcmocka-dev cmocka has_header cmocka.h
    want libjansson-dev jansson has_header jansson.h
    want python3-venv python python3 -c 'import ensurepip, sys; sys.exit(sys.version_info < (3, 11))'
    want tmux tmux command -v tmux
    want strace "" test -x /usr/bin/strace -o ! -e /etc/debian_version
    want chromium chromium command -v chromium
    want python3-doc "" test -e /usr/share/doc/python3/html -o ! -e /etc/debian_version
    need_package_tools
    need_python_packages tests/requirements.txt
}

# build FOLDER [CMAKE OPTION...]: quiet, unless something goes wrong.
build() {
    folder=$1
    shift
    mkdir -p "$folder"
    log=$folder/build.log
    : >"$log"
    [ -x "$folder/farebox" ] || echo "Building Farebox and fetching its base model (90 MB)..."
    if [ $# -gt 0 ] || [ ! -f "$folder/build.ninja" ]; then
        [ -f "$folder/CMakeCache.txt" ] || set -- -G Ninja "$@"
        cmake -S "$root" -B "$folder" "$@" >>"$log" 2>&1 || { cat "$log"; exit 1; }
    fi
    cmake --build "$folder" >>"$log" 2>&1 || { cat "$log"; exit 1; }
    sed -n '/^CMake Warning/,/^\[/{/^  /p;}' "$log"
} >&2 </dev/null

# run_tests FOLDER [PYTEST ARGUMENT...]
run_tests() {
    folder=$1
    shift
    ctest --test-dir "$folder" --output-on-failure
    FAREBOX_BUILD=$folder "$venv/bin/python" -m pytest -q -rfER -n 3 "$@"
}
