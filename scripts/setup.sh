# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, and builds.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build_packages=(g++ cmake ninja-build libcli11-dev libfmt-dev libhwy-dev libtbb-dev libutfcpp-dev
  libgdal-dev libgif-dev nlohmann-json3-dev)
test_packages=(libgtest-dev libgmock-dev librapidcheck-dev python3 python3-gdal python3-numpy
  python3-pil python3-pytest chromium chromium-driver python3-selenium time)

# install_packages PACKAGE...
install_packages() {
  if ! command -v apt-get >/dev/null; then
    echo "This is not Debian or Ubuntu, so nothing is installed. You need the equivalents of: $*" >&2
    return
  fi
  local package missing=() as_root=()
  for package in "$@"; do
    [[ $(dpkg-query -W -f '${db:Status-Status} ' "$package" 2>/dev/null) == installed* ]] ||
      missing+=("$package")
  done
  ((${#missing[@]})) || return 0
  echo "Installing with apt-get: ${missing[*]}" >&2
  if ((EUID != 0)); then
    command -v sudo >/dev/null || {
      echo "That needs root, and there is no sudo. Have them installed, then run this again." >&2
      return 1
    }
    as_root=(sudo)
  fi
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -qq -y --no-install-recommends "${missing[@]}" >&2
}

# build PRESET [CMAKE_OPTION...]
build() {
  local preset=$1
  shift
  install_packages "${build_packages[@]}"
  cmake --preset "$preset" --log-level=WARNING -DMULBUL_WERROR="${CI:-OFF}" "$@" >/dev/null
  cmake --build --preset "$preset" >&2
}

# run_tests PRESET [CTEST_OPTION...]
run_tests() {
  local preset=$1
  shift
  install_packages "${build_packages[@]}" "${test_packages[@]}"
  build "$preset" -DMULBUL_TESTS=ON
  ctest --preset "$preset" --parallel "$(getconf _NPROCESSORS_ONLN)" "$@"
}
