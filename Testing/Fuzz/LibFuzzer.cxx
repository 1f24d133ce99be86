// libFuzzer's entry points. SLUICE_FUZZ_TARGET names the target, and the last argument is the
// folder of its corpus, to which the seeds are added.
#include <filesystem>
#include <fstream>

#include "Core/Base/Environment.h"
#include "Testing/Fuzz/Targets.h"

namespace {

const sluice::FuzzTarget& Target() {
  static const auto target =
      sluice::FindFuzzTarget(sluice::EnvironmentVariable("SLUICE_FUZZ_TARGET"));
  return target;
}

}  // namespace

extern "C" int LLVMFuzzerInitialize(const int* count, char*** arguments) {
  const std::filesystem::path corpus = (*arguments)[*count - 1];
  if (!is_directory(corpus)) return 0;
  int number = 0;
  for (const sluice::Bytes& seed : Target().seeds())
    std::ofstream(corpus / sluice::Text("seed-", number++), std::ios::binary)
        << sluice::AsText(seed);
  return 0;
}

extern "C" int LLVMFuzzerTestOneInput(const uint8_t* data, size_t size) {
  sluice::TryInput(Target(), std::as_bytes(std::span(data, size)));
  return 0;
}
