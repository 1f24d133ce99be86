# shellcheck shell=bash
# ./dev stress: the long runs, of which ./dev test has a seeded share.

fuzz_targets=(arrays zarr bricks blocklets meshes lodparticles patches codecs caches text)

# Kills, damage, mangled text and 16 ranks, at full length.
stress_faults() {
  SLUICE_STRESS=1 "$root/dev" test -R 'kills|unit.Damage|mpi.counts|example.catalyst|pipeline.meshes|mutations' --verbose
}

# Every pipeline test on three ranks, and not only those with the mark.
stress_ranks() {
  "$root/dev" test -C stress -R mpi.all
}

# MPI over TCP, between four hosts that are network namespaces.
stress_hosts() {
  need hosts
  "$root/dev" test -C stress -R mpi.hosts
}

stress_sanitizers() {
  need build test
  local preset
  cd "$root" || exit
  for preset in asan tsan; do
    cmake --preset $preset >/dev/null
    cmake --build --preset $preset
    # The thread sanitizer of GCC 12 cannot cope with the address randomization of newer kernels.
    setarch -R ctest --preset $preset -j "$(nproc)"
  done
}

# Inputs that fail are left in build/fuzz. Once mended, they go in Testing/Fuzz/Findings.
stress_fuzz() {
  need build test fuzz
  cd "$root" || exit
  cmake --preset fuzz >/dev/null
  cmake --build --preset fuzz
  cd build/fuzz || exit
  # shellcheck disable=SC2016
  printf '%s\n' "${fuzz_targets[@]}" | xargs -P "$(nproc)" -n 1 sh -c '
    mkdir -p "corpus/$1"
    SLUICE_FUZZ_TARGET=$1 bin/SluiceFuzzer -max_total_time="${SLUICE_FUZZ_SECONDS:-600}" -timeout=20 \
      -rss_limit_mb=2048 -malloc_limit_mb=512 -artifact_prefix="$1-" "corpus/$1" 2>"$1.log"
    status=$?
    echo "$1: $(grep -E "^(Done|SUMMARY)" "$1.log")"
    exit $status' sh
}
