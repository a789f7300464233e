# shellcheck shell=bash
# Makes cargo build for Windows and run the result under Wine. Source it from the top of the checkout, then use cargo
# as usual: `cargo test -p gptags-build`. Cargo itself, build scripts and macros still run on Linux.

source .ci/install.sh
debian_packages wine wine64 gcc-mingw-w64-x86-64-win32
use_rust 1.95.0 rust-src

# conda-forge has no standard library for this target, so cargo builds one from source.
export CARGO_BUILD_TARGET=x86_64-pc-windows-gnu RUSTC_BOOTSTRAP=1 CARGO_UNSTABLE_BUILD_STD=std
export CARGO_TARGET_DIR=$PWD/target/windows CARGO_PROFILE_DEV_DEBUG=false CARGO_INCREMENTAL=0
export CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUNNER=wine CARGO_TARGET_X86_64_PC_WINDOWS_GNU_RUSTFLAGS="--cfg wine"
export WINEPREFIX=$CARGO_TARGET_DIR/wine WINEDEBUG=-all WINEDLLOVERRIDES="mscoree,mshtml,winemenubuilder.exe="
# Wine reads file names in the locale's encoding, and insta would ask cargo where the snapshots are.
export LC_ALL=C.UTF-8 INSTA_WORKSPACE_ROOT=Z:$PWD

# The two start-up objects are the part of the standard library that cargo does not build.
startup=$toolchain/lib/rustlib/$CARGO_BUILD_TARGET/lib
mkdir -p "$startup" "$CARGO_TARGET_DIR"
for object in rsbegin rsend; do
    [[ -f $startup/$object.o ]] || rustc --target "$CARGO_BUILD_TARGET" --emit=obj -o "$startup/$object.o" \
        "$toolchain/lib/rustlib/src/rust/library/rtstartup/$object.rs"
done

# Rust takes its random numbers from a library that Wine 8 lacks.
random=$WINEPREFIX/drive_c/windows/system32/bcryptprimitives.dll
if [[ ! -f $random ]]; then
    wineboot --init
    [[ -f $random ]] || x86_64-w64-mingw32-gcc -shared -o "$random" -x c - -ladvapi32 <<'END'
#include <windows.h>
#include <ntsecapi.h>
__declspec(dllexport) BOOL WINAPI ProcessPrng(BYTE *bytes, SIZE_T count) { return RtlGenRandom(bytes, count); }
END
fi
