#!/bin/sh
# Tries Farebox in a minimal Debian root, which is thrown away afterwards. Needs root and mmdebstrap.
#
# scripts/clean_root.sh source [PYTEST ARGS]    the README's commands, in a clone of the last commit
# scripts/clean_root.sh deb FILE                `apt install FILE`, then an ordinary user's first steps
set -eu
script=$(cd "$(dirname "$0")" && pwd)/$(basename "$0")

first_steps() {
    farebox pick "rename getUser to fetchUser everywhere" | tee "$HOME/picked"
    grep -q "built-in judge" "$HOME/picked"
    farebox uninstall --yes
}

# in_root PACKAGES HOOK ARGS...: runs this script with ARGS in a new root, after mmdebstrap's HOOK.
in_root() {
    packages=$1 hook=$2
    shift 2
    # The root finds and trusts the same servers as this machine, but gets none of its environment.
    # shellcheck disable=SC2016 # $1 is the root, and is for mmdebstrap's shell
    mmdebstrap --variant=apt --include="$packages" \
        --customize-hook='upload /etc/hosts /etc/hosts' \
        --customize-hook='mkdir -p "$1/usr/local/share"' \
        --customize-hook='copy-in /usr/local/share/ca-certificates /usr/local/share' \
        --customize-hook="upload '$script' /check.sh" \
        --customize-hook="$hook" \
        --customize-hook="env -i HOME=/root PATH=/usr/sbin:/usr/bin chroot \"\$1\" sh -x /check.sh $*" \
        "${DEBIAN_SUITE:-bookworm}" /dev/null
}

case ${1:-} in
source)
    shift
    in_root git "git clone -q --bare 'file://${script%/scripts/*}' \"\$1/srv/farebox.git\"" inside-source "$@"
    ;;
deb)
    in_root passwd "upload '${2:?name the .deb}' /tmp/farebox.deb" inside-deb
    ;;
inside-source)
    shift
    if command -v cc; then exit 1; fi
    git clone -q file:///srv/farebox.git /srv/farebox
    cd /srv/farebox
    ./dev init --yes --host claude --preset auto
    PATH=$HOME/.local/bin:$PATH
    first_steps
    ./dev test "$@"
    ;;
inside-deb)
    apt-get update -qq
    DEBIAN_FRONTEND=noninteractive apt-get install -y -qq /tmp/farebox.deb
    useradd --create-home newcomer
    runuser -u newcomer -- sh -x /check.sh as-user
    apt-get purge -y -qq farebox
    ;;
as-user)
    cd
    farebox init --yes --host claude --preset auto
    first_steps
    ;;
*)
    sed -n '4,5s/^# //p' "$script" >&2
    exit 1
    ;;
esac
