# shellcheck shell=bash
# Installs what a check needs on a bare machine. Checks source this file from the top of the checkout.

# Two checks can run at once, but two installers cannot.
one_at_a_time() { # COMMAND...
    flock "${BASH_SOURCE[0]}" "$@"
}

# Installs those of the Debian packages that are missing.
debian_packages() { # PACKAGE...
    local package missing=()
    for package in "$@"; do
        [[ $(dpkg-query --show --showformat '${db:Status-Status}' "$package" 2>/dev/null) == installed ]] ||
            missing+=("$package")
    done
    ((${#missing[@]})) || return 0
    one_at_a_time apt-get update -qq
    DEBIAN_FRONTEND=noninteractive one_at_a_time apt-get install -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# Puts that version of Rust first on PATH, with these further conda-forge packages of the same version, and sets
# `toolchain` to its folder. rustup is not used, since not every machine that runs the checks can reach its server.
use_rust() { # VERSION PACKAGE...
    local version=$1 package missing=()
    toolchain=$PWD/target/rust-$version
    for package in rust "rust-std-$(uname -m)-unknown-linux-gnu" "${@:2}"; do
        compgen -G "$toolchain/conda-meta/$package-$version-*.json" >/dev/null || missing+=("$package=$version")
    done
    if ((${#missing[@]})); then
        if ! command -v micromamba >/dev/null; then
            echo "This check needs micromamba, to install Rust $version from conda-forge." >&2
            exit 1
        fi
        # With this folder, micromamba takes the prefix for an environment that it can add to.
        mkdir -p "$toolchain/conda-meta"
        # Without its dependencies, which are a C toolchain that the machine has already.
        one_at_a_time micromamba install --yes --quiet --no-deps --prefix "$toolchain" --override-channels \
            --channel conda-forge "${missing[@]}"
    fi
    PATH=$toolchain/bin:$PATH
    [[ $(rustc --version) == "rustc $version "* && $(cargo --version) == "cargo $version "* ]]
}
