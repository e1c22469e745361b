# shellcheck shell=bash
# Sourced by the test scripts.

# Installs Debian or Ubuntu packages; elsewhere it names them.
install() {
  if ! command -v apt-get >/dev/null; then
    echo "The tests need your system's equivalent of: $*" >&2
    exit 1
  fi
  local as_root=()
  [ "$(id -u)" = 0 ] || as_root=(sudo)
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends "$@"
}

# Software Vulkan, so that the GPU backend's tests run on any Linux machine.
install_software_vulkan() {
  if [ "$(uname)" = Linux ] && ! ls /usr/share/vulkan/icd.d/lvp_icd* >/dev/null 2>&1; then
    install mesa-vulkan-drivers libvulkan1
  fi
}

# readme_example CRATE PAGE...: prints the first whole Rust program that starts a `use` with that crate.
readme_example() {
  awk -v crate="use $1::" '/^```rust/ { code = ""; open = 1; next }
       /^```/ { if (open && code ~ crate && code ~ /fn main/) { printf "%s", code; exit } open = 0 }
       open { code = code $0 "\n" }' "${@:2}"
}
