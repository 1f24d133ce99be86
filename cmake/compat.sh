# shellcheck shell=bash
# ./dev compat: builds that differ from the usual one. Each takes minutes, so CI leaves them out.

paraview6_libraries=(python=3.13 vtk-base=9.5.2=py313h0134e64_2 libprotobuf=6.31.1 libharu libzip
  libcurl numpy=2.3 matplotlib-base cxx-compiler=1.11 zfp cmake ninja eigen expat tbb-devel
  libboost-devel liblzma-devel libgl-devel libopengl-devel zlib libhwy zstd xxhash pkg-config pytest
  h5py netcdf4 gtest gmock rapidcheck libhiredis proj udunits2 blosc jsoncpp)
# These do not solve together with their CGNS, which Sluice does not need.
paraview6_builds=(paraview=6.0.1=py313h2dafebf_5 vtk-io-ffmpeg=9.5.2=h0227780_0)

# An installation and a package, from a clone that is deleted before they run.
compat_clone() {
  SLUICE_TEST_CLONE=1 "$root/dev" test -L install
}

# Leaves out each optional library in turn.
compat_optional() {
  need build test
  local folder=$root/build/optional absent name options
  for absent in CURL HIREDIS NETCDF; do
    options=(-DBUILD_TESTING=OFF)
    for name in CURL HIREDIS NETCDF; do
      options+=("-DSLUICE_USE_$name=$([[ $name == "$absent" ]] && echo OFF || echo ON)")
    done
    cmake -S "$root" -B "$folder" --preset release -DCMAKE_INSTALL_LIBDIR=lib "${options[@]}" >/dev/null
    cmake --build "$folder" --target SluiceProduct
    SLUICE_TEST_ABSENT=$absent PV_PLUGIN_PATH=$folder/lib/sluice/Sluice PYTHONDONTWRITEBYTECODE=1 \
      "$(build=$folder paraview_tool pvpython)" "$root/Testing/Pipeline/run_pytest.py" \
      "$root/Testing/Pipeline/test_optional.py"
  done
}

# Prints the environment's folder.
paraview6_environment() {
  local folder conda package
  folder=$(conda_environment paraview6 "${paraview6_libraries[@]}") || exit
  if [[ ! -x $folder/bin/pvpython ]]; then
    conda=$(conda_program) || exit
    echo @EXPLICIT >"$folder/explicit.txt"
    for package in "${paraview6_builds[@]}"; do
      "$conda" search --json --override-channels -c conda-forge "$package" |
        sed -n 's/^ *"url": "\(.*\)",\?$/\1/p' | head -1 >>"$folder/explicit.txt"
    done
    "$conda" install -y -q -p "$folder" --file "$folder/explicit.txt" >&2 || exit
  fi
  echo "$folder"
}

# conda-forge's ParaView 6.0.1, which has no MPI and whose GUI does not start.
compat_paraview6() {
  need render servers
  local folder=$root/build/paraview6 environment
  environment=$(paraview6_environment)
  find_public_data
  in_conda "$environment" cmake -S "$root" -B "$folder" --preset release -DCMAKE_INSTALL_LIBDIR=lib \
    "-DCMAKE_PREFIX_PATH=$environment" --log-level=WARNING -Wno-dev
  in_conda "$environment" cmake --build "$folder"
  in_conda "$environment" ctest --test-dir "$folder" --output-on-failure -j "$(nproc)" -LE 'gui|example'
}

package_testers=(pytest nbclient ipykernel pyvista xarray netcdf4)

# Runs the main job and the notebook with the package that an environment has.
test_package() {
  (cd "$(mktemp -d)" && in_conda "$1" python -m pytest -q "$root/Testing/Package")
}

# pip install, from the git URL of HEAD, in the environment that environment.yml describes.
compat_pip() {
  local environment libraries
  mapfile -t libraries < <(sed -n '/^dependencies:/,$s/^  - //p' "$root/environment.yml")
  environment=$(conda_environment pip "${libraries[@]}" "${package_testers[@]}")
  in_conda "$environment" python -m pip install --quiet --force-reinstall --no-deps "git+file://$root"
  test_package "$environment"
}

compat_conda() {
  local channel=$root/build/conda builder environment
  builder=$(conda_environment rattler rattler-build)
  environment=$channel/environment
  rm -rf "$channel"
  in_conda "$builder" rattler-build build --recipe "$root/packaging/conda" -c conda-forge --output-dir "$channel"
  "$(conda_program)" create -y -q -p "$environment" --override-channels -c "$channel" -c conda-forge \
    sluice "${package_testers[@]}"
  test_package "$environment"
}
