# shellcheck shell=bash
# Sourced from the root by the browser's scripts. Afterwards, `cargo` can build for wasm32.

has_wasm_target() {
  local libraries
  libraries=$(rustc --print target-libdir --target wasm32-unknown-unknown 2>/dev/null) && [ -d "$libraries" ]
}

# A standard library fits only the compiler that built it, so both come from conda-forge.
conda_rust=$PWD/target/wasm-toolchain
if has_wasm_target; then
  :
elif [ -e "$conda_rust/complete" ]; then
  PATH=$conda_rust/bin:$PATH
elif command -v rustup >/dev/null && rustup target add wasm32-unknown-unknown 2>/dev/null && has_wasm_target; then
  echo "Added the target wasm32-unknown-unknown with rustup." >&2
elif command -v micromamba >/dev/null; then
  echo "Installing Rust with its wasm32 target from conda-forge, in $conda_rust." >&2
  rm -rf "$conda_rust"
  micromamba create --quiet --yes --prefix "$conda_rust" --override-channels --channel conda-forge \
    rust=1.96.0 rust-std-wasm32-unknown-unknown=1.96.0
  touch "$conda_rust/complete"
  PATH=$conda_rust/bin:$PATH
else
  echo "Rust's wasm32 target is missing, and rustup could not add it. Get 'rustup target add wasm32-unknown-unknown'" \
    "to work, or install micromamba, with which this script takes a toolchain from conda-forge." >&2
  exit 1
fi

CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-target/front-ends}
[[ $CARGO_TARGET_DIR = /* ]] || CARGO_TARGET_DIR=$PWD/$CARGO_TARGET_DIR
export CARGO_TARGET_DIR
# Every browser with WebGPU has these vector instructions, and the CPU backend uses them.
export CARGO_TARGET_WASM32_UNKNOWN_UNKNOWN_RUSTFLAGS="-C target-feature=+simd128"
