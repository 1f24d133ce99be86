#include "Core/Base/Hash.h"

#include <xxhash.h>
#ifdef SLUICE_HAVE_XXH_DISPATCH
#include <xxh_x86dispatch.h>
#endif

#include <random>

namespace sluice {

uint64_t Checksum(ByteView bytes, uint64_t seed) {
  return XXH3_64bits_withSeed(bytes.data(), bytes.size(), seed);
}

uint64_t RandomId() {
  std::random_device entropy;
  return std::uniform_int_distribution<uint64_t>(1)(entropy);
}

}  // namespace sluice
