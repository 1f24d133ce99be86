#include "Testing/Support/SampleBlobs.h"

#include <algorithm>

namespace sluice {

Bytes SampleBlob(uint64_t number) {
  Bytes bytes(Mix(number + 1) % 3000);
  for (size_t at = 0; at < bytes.size(); ++at) bytes[at] = static_cast<std::byte>(Mix(number + at));
  return bytes;
}

void PutSamples(Tier& tier, const std::vector<uint64_t>& numbers) {
  std::vector<Blob> blobs;
  blobs.reserve(numbers.size());
  for (const uint64_t number : numbers)
    blobs.push_back({SampleId(number), std::make_shared<Bytes>(SampleBlob(number))});
  tier.Put(blobs);
}

SampleTally GetSamples(Tier& tier, uint64_t first, uint64_t count) {
  std::vector<BlobId> ids;
  for (uint64_t at = 0; at < count; ++at) ids.push_back(SampleId(first + at));
  SampleTally tally;
  tier.Get(ids, [&](size_t at, ByteView bytes, bool) {
    ++(std::ranges::equal(bytes, SampleBlob(first + at)) ? tally.right : tally.wrong);
  });
  return tally;
}

}  // namespace sluice
