# shellcheck shell=bash
# Sourced by the other scripts: installs what is missing, and builds.
set -euo pipefail
cd "$(dirname "${BASH_SOURCE[0]}")/.."

build_packages=(g++ cmake ninja-build libcli11-dev libfmt-dev libhwy-dev libtbb-dev libutfcpp-dev
  libgdal-dev libgif-dev libisal-dev libtiff-dev nlohmann-json3-dev)
test_build_packages=(ccache libgtest-dev libgmock-dev librapidcheck-dev python3)
test_packages=("${test_build_packages[@]}" python3-gdal python3-numpy python3-pil python3-pytest
  chromium chromium-driver python3-selenium time)
python_packages=(python3 python3-dev python3-venv)

# The system's Python is the one whose headers python3-dev installs.
python=$(PATH=/usr/bin:$PATH command -v python3 || echo /usr/bin/python3)
venv=$PWD/build/venv
with_package=(-DMULBUL_PACKAGE=ON -DPython_EXECUTABLE="$venv/bin/python")
cores=$(getconf _NPROCESSORS_ONLN)

# On a miss, ccache would otherwise preprocess each file twice.
export CCACHE_DEPEND=1
# Without their bytecode, every test would compile Dask, pandas and SciPy again.
unset PYTHONDONTWRITEBYTECODE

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

# Makes $venv, which a build "${with_package[@]}" needs.
install_venv() {
  install_packages "${python_packages[@]}"
  cmp -s python/requirements.txt "$venv/requirements.txt" && return
  echo "Installing python/requirements.txt into $venv" >&2
  "$python" -m venv --clear "$venv"
  "$venv/bin/pip" install --quiet --no-compile --requirement python/requirements.txt >&2
  cp python/requirements.txt "$venv"
}

# install_conda FOLDER FILE: makes the environment that FILE describes, unless FOLDER is it already.
install_conda() {
  cmp -s "$2" "$1/environment.yml" && return
  local conda
  conda=$(command -v micromamba || command -v mamba || command -v conda) || {
    echo "$2 names packages of conda-forge: install micromamba, mamba or conda first." >&2
    return 1
  }
  echo "Installing $2 into $1" >&2
  rm -rf "$1"
  "$conda" env create --yes --quiet --prefix "$PWD/$1" --file "$2" >&2
  cp "$2" "$1/environment.yml"
}

# Prints the CMake option that compiles through ccache, if that is installed.
with_ccache() {
  echo "-DCMAKE_CXX_COMPILER_LAUNCHER=$(command -v ccache)"
}

# configure PRESET [CMAKE_OPTION...]
configure() {
  install_packages "${build_packages[@]}"
  cmake --preset "$1" --log-level=WARNING -DMULBUL_WERROR="${CI:-OFF}" "$(with_ccache)" "${@:2}" \
    >/dev/null
}

# build PRESET [CMAKE_OPTION...]
build() {
  configure "$@"
  cmake --build --preset "$1" >&2
}

# run_tests PRESET [CTEST_OPTION...]
run_tests() {
  local preset=$1 options=(-DMULBUL_TESTS=ON)
  shift
  install_packages "${build_packages[@]}" "${test_packages[@]}"
  # An ordinary Python cannot load a sanitized extension.
  if [[ $preset == release ]]; then
    install_venv
    options+=("${with_package[@]}")
  fi
  build "$preset" "${options[@]}"
  ctest --preset "$preset" --parallel "$cores" "$@"
}
