# shellcheck shell=bash
# Sourced from the root by scripts/test-python and scripts/full-python. It enters a virtual environment with the tools.

source scripts/install.sh
install_software_vulkan
python3 -c 'import ensurepip' 2>/dev/null || install python3 python3-venv

CARGO_TARGET_DIR=${CARGO_TARGET_DIR:-target/front-ends}
mkdir -p "$CARGO_TARGET_DIR"
CARGO_TARGET_DIR=$(cd "$CARGO_TARGET_DIR" && pwd)
export CARGO_TARGET_DIR PIP_DISABLE_PIP_VERSION_CHECK=1
# maturin sets this itself. Without it, plain cargo commands would need libpython.
export PYO3_BUILD_EXTENSION_MODULE=1

[ -x "$CARGO_TARGET_DIR/venv/bin/pip" ] || python3 -m venv "$CARGO_TARGET_DIR/venv"
source "$CARGO_TARGET_DIR/venv/bin/activate"
pip install --quiet --no-compile --requirement crates/python/requirements-test.txt
