# shellcheck shell=bash
# How ./dev gets what it needs: it installs on Debian 12, and elsewhere names what is missing.

declare -A debian_packages=(
  [build]="g++ cmake ninja-build pkg-config paraview paraview-dev python3-paraview python3-dev
    python3-numpy libopenmpi-dev openmpi-bin libutfcpp-dev libdouble-conversion-dev libexpat1-dev
    liblz4-dev liblzma-dev zlib1g-dev libprotobuf-dev protobuf-compiler libzfp-dev libhwy-dev
    libzstd-dev libxxhash-dev libcurl4-openssl-dev libhiredis-dev libhdf5-openmpi-dev libnetcdf-dev
    libproj-dev libudunits2-dev libblosc-dev libjsoncpp-dev"
  [render]="xvfb xauth libgl1-mesa-dri libqt5svg5"
  [test]="libgtest-dev libgmock-dev librapidcheck-dev python3-pytest locales ferret-datasets
    python3-h5py python3-netcdf4 python3-xarray python3-lammps liblammps-dev openfoam openfoam-examples python3-venv"
  [catalyst]="libx11-dev libxt-dev libxcursor-dev libglew-dev libgl-dev libfreetype-dev libboost-dev
    libtheora-dev libxml2-dev libpng-dev libjpeg-dev libtiff-dev"
  [package]="dpkg-dev file"
  [hosts]="iproute2 util-linux"
  [fuzz]="clang libclang-rt-dev"
  [servers]="nginx-light redis-server openssl"
  [lint]="clang-format clang-tidy python3-venv"
  [bench]="python3-venv gfortran python3-h5py-mpi python3-mpi4py python3-netcdf4"
)
# CMake names missing libraries itself.
declare -A programs=(
  [build]="cmake ninja ${CXX:-c++}"
  [render]=$([[ -n ${DISPLAY:-} ]] || echo xvfb-run)
  [test]=""
  [catalyst]=""
  [hosts]="ip unshare nsenter"
  [fuzz]="clang++"
  [package]="dpkg-shlibdeps file"
  [servers]="nginx redis-server openssl"
  [lint]="clang-format clang-tidy"
  [bench]="python3 gfortran"
)
lint_tools=(ruff==0.14.0 mypy==1.18.2 numpy==2.3.3)
zarr_writers=(xarray zarr==3.1.6 netCDF4)
cache=${XDG_CACHE_HOME:-$HOME/.cache}/sluice

fail() {
  echo "$*" >&2
  exit 1
}

may_install() {
  [[ -z ${ParaView_DIR:-} ]] && grep -qsx 'ID=debian' /etc/os-release &&
    grep -qsx 'VERSION_ID="12"' /etc/os-release
}

install_packages() {
  local package missing=() as_root=()
  for package in "$@"; do
    if [[ $(dpkg-query -W -f '${db:Status-Status}' "$package" 2>/dev/null) != installed ]]; then
      missing+=("$package")
    fi
  done
  if [[ ${#missing[@]} -eq 0 ]]; then return; fi
  if [[ $EUID -ne 0 ]]; then
    command -v sudo >/dev/null || fail "Missing. As root, run: apt-get install ${missing[*]}"
    as_root=(sudo)
  fi
  echo "Installing Debian packages: ${missing[*]}" >&2
  "${as_root[@]}" apt-get update -qq
  "${as_root[@]}" env DEBIAN_FRONTEND=noninteractive \
    apt-get install -y -qq --no-install-recommends "${missing[@]}" >/dev/null
}

# need GROUP...
need() {
  local group name names=() missing=()
  if may_install; then
    # shellcheck disable=SC2206
    for group in "$@"; do names+=(${debian_packages[$group]}); done
    install_packages "${names[@]}"
    return
  fi
  for group in "$@"; do
    for name in ${programs[$group]}; do command -v "$name" >/dev/null || missing+=("$name"); done
  done
  [[ ${#missing[@]} -eq 0 ]] || fail "Missing programs: ${missing[*]}. Nothing was installed."
}

# need_python_modules PYTHON MODULE...
need_python_modules() {
  local python=$1 module missing=()
  shift
  for module in "$@"; do "$python" -c "import $module" 2>/dev/null || missing+=("$module"); done
  [[ ${#missing[@]} -eq 0 ]] || fail "Missing from ParaView's Python: ${missing[*]}."
}

# python_environment NAME PACKAGE... prints the environment's folder.
python_environment() {
  local folder=$cache/$1 python=python3
  shift
  if may_install; then python=/usr/bin/python3; fi
  if [[ $(cat "$folder/installed" 2>/dev/null) != "$*" ]]; then
    echo "Installing $* from PyPI in $folder" >&2
    "$python" -m venv --clear "$folder" || exit
    "$folder/bin/pip" install --quiet "$@" >&2 || exit
    echo "$*" >"$folder/installed"
  fi
  echo "$folder"
}

# Prints the path of ruff or mypy.
python_tool() {
  local folder
  if may_install; then
    folder=$(python_environment lint "${lint_tools[@]}") || exit
    echo "$folder/bin/$1"
  else
    command -v "$1" || fail "Missing programs: $1. Nothing was installed."
  fi
}

conda_program() {
  command -v micromamba || command -v mamba || command -v conda ||
    fail "Missing: micromamba, mamba or conda, to install packages from conda-forge."
}

# conda_environment NAME PACKAGE... prints the environment's folder.
conda_environment() {
  local folder=$cache/$1 conda
  shift
  if [[ $(cat "$folder/installed" 2>/dev/null) != "$*" ]]; then
    conda=$(conda_program) || exit
    echo "Installing $* from conda-forge in $folder" >&2
    "$conda" create -y -q -p "$folder" --override-channels -c conda-forge "$@" >&2 || exit
    echo "$*" >"$folder/installed"
  fi
  echo "$folder"
}

in_conda() {
  "$(conda_program)" run -p "$@"
}
