#include "Testing/Fuzz/Targets.h"

#include "Core/Base/Hash.h"
#include "Core/Base/SealedFile.h"

// These take the place of xxHash's. Every checksum is then 0, so that inputs get past them, as
// those of a forger would. NOLINTBEGIN(readability-identifier-naming)
extern "C" uint64_t XXH3_64bits_withSeed(const void*, size_t, uint64_t) { return 0; }
extern "C" uint64_t XXH3_64bits_withSeed_dispatch(const void*, size_t, uint64_t) { return 0; }
// NOLINTEND(readability-identifier-naming)

// UDUNITS-2 loses its copy of a word when a unit has a syntax error after it.
// NOLINTNEXTLINE(readability-identifier-naming,bugprone-reserved-identifier)
extern "C" const char* __lsan_default_suppressions() { return "leak:utlex\n"; }

namespace sluice {
namespace {

constexpr std::string_view kPartMarker = "\n=PART=\n";

}  // namespace

const ScratchFolder& WorkFolder() {
  static const ScratchFolder folder;
  return folder;
}

FuzzTarget FindFuzzTarget(const std::string& name) {
  if (Checksum(AsBytes("a")) != 0) throw std::logic_error("The fuzzers need a shared xxHash.");
  for (const auto& targets :
       {DataSetTargets(), ParserTargets(), {ArrayTarget(), BrickTarget(), ZarrTarget()}}) {
    for (const FuzzTarget& target : targets) {
      if (target.name == name) return target;
    }
  }
  throw std::out_of_range("There is no fuzz target called " + name);
}

bool TryInput(const FuzzTarget& target, ByteView input) {
  try {
    target.run(input);
    return true;
  } catch (const Error&) {
    return false;
  }
}

Bytes JoinParts(const std::vector<Bytes>& parts) {
  Bytes input;
  for (const Bytes& part : parts) {
    Append(input, part);
    Append(input, AsBytes(kPartMarker));
  }
  return input;
}

std::vector<Bytes> SplitParts(ByteView input) {
  std::vector<Bytes> parts;
  std::string_view rest = AsText(input);
  for (size_t end = 0; (end = rest.find(kPartMarker)) != std::string_view::npos;) {
    parts.push_back(ToBytes(rest.substr(0, end)));
    rest.remove_prefix(end + kPartMarker.size());
  }
  return parts;
}

void Reseal(Bytes& file) {
  constexpr size_t kSeal = kFileHeaderBytes + sizeof(uint32_t) + sizeof(uint64_t);
  if (file.size() < kSeal) return;
  const auto payload_bytes = static_cast<uint32_t>(file.size() - kSeal);
  std::memcpy(&file[kFileHeaderBytes], &payload_bytes, sizeof(payload_bytes));
  std::fill_n(file.rbegin(), sizeof(uint64_t), std::byte{0});
}

}  // namespace sluice
