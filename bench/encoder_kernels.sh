#!/bin/sh
# Checks and times the encoder's kernels. Times under emulation mean nothing.
#
#   encoder_kernels.sh        this processor's, with $CC
#   encoder_kernels.sh arm    NEON under qemu, with and without dotprod (gcc-aarch64-linux-gnu, qemu-user)
#   encoder_kernels.sh vnni   AVX-512 VNNI on an AVX2 processor (libsimde-dev)
set -eu
cd "$(dirname "$0")/.."
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT

build() {
    "$@" -std=gnu17 -O2 -ffp-contract=fast -fno-math-errno -Wall -Wextra -Wconversion -Isrc -Itests/unit \
        bench/encoder_kernels.c src/judge/encoder/kernel/*.c src/judge/encoder/pack/quantize.c -lm -o "$scratch/check"
}

# shellcheck disable=SC2086 # $CC may carry flags
case "${1:-native}" in
native)
    build ${CC:-cc}
    "$scratch/check"
    ;;
arm)
    build ${CC:-aarch64-linux-gnu-gcc} -static
    for cpu in max cortex-a53; do
        echo "$cpu:"
        qemu-aarch64 -cpu "$cpu" "$scratch/check"
    done
    ;;
vnni)
    build ${CC:-cc} -DEMULATE_VNNI -mavx2 -mfma -Wno-psabi
    "$scratch/check"
    ;;
*)
    echo "usage: $0 [arm|vnni]" >&2
    exit 2
    ;;
esac
