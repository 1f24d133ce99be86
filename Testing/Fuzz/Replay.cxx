// Tries a target on its seeds, on what libFuzzer once found, and on a few seeded changes of the
// seeds. Usage: SluiceFuzzReplay TARGET FINDINGS
#include <sys/resource.h>

#include <filesystem>
#include <iostream>

#include "Core/Base/Hash.h"
#include "Testing/Fuzz/Targets.h"
#include "Testing/Support/ScratchFolder.h"

namespace sluice {
namespace {

constexpr uint64_t kChangesPerSeed = 200;
constexpr int64_t kMostResidentKiB = 1 << 20;

Bytes Changed(Bytes input, uint64_t trial) {
  for (uint64_t change = 0; change <= trial % 3; ++change) {
    const uint64_t chance = Mix(Mix(trial) + change);
    input[chance % input.size()] =
        static_cast<std::byte>(std::array<uint64_t, 3>{0, 255, chance >> 32}[(chance >> 40) % 3]);
  }
  return input;
}

bool Replay(const FuzzTarget& target, const std::string& findings) {
  int refused = 0;
  for (const Bytes& seed : target.seeds()) {
    target.run(seed);
    for (uint64_t trial = 0; trial < kChangesPerSeed; ++trial)
      refused += TryInput(target, Changed(seed, trial)) ? 0 : 1;
  }
  for (const auto& entry : std::filesystem::directory_iterator(findings)) {
    if (!entry.path().filename().string().starts_with(target.name + "-")) continue;
    std::cout << entry.path() << std::endl;
    TryInput(target, ReadWholeFile(entry.path()));
  }
  rusage usage{};
  getrusage(RUSAGE_SELF, &usage);
  std::cout << "Refused " << refused << ", with " << usage.ru_maxrss << " KiB at most\n";
  return usage.ru_maxrss < kMostResidentKiB;
}

}  // namespace
}  // namespace sluice

int main(int count, char** arguments) {
  return count == 3 && sluice::Replay(sluice::FindFuzzTarget(arguments[1]), arguments[2]) ? 0 : 1;
}
