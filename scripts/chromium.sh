# shellcheck shell=bash
# Sourced from the root by the browser's test scripts. CHROMIUM names the browser, if it is not `chromium`.

source scripts/install.sh

install_test_tools() {
  local missing=()
  command -v "${CHROMIUM:-chromium}" >/dev/null || missing+=(chromium)
  command -v npm >/dev/null || missing+=(nodejs npm)
  [ ${#missing[@]} = 0 ] || install "${missing[@]}"
  npm ci --prefix crates/web/tests --no-audit --no-fund
}

# test_in_chromium FOLDER FILES: runs these files of crates/web/tests on a folder that build-web has filled.
test_in_chromium() {
  local site browser file
  site=$(cd "$1" && pwd)
  browser=$(command -v "${CHROMIUM:-chromium}")
  for file in "${@:2}"; do
    SHINGLE_SITE=$site CHROMIUM=$browser node --test-reporter=spec "crates/web/tests/$file"
  done
}
