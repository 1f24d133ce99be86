#include "Core/Caching/RingIndex.h"

#include <unistd.h>

#include <algorithm>
#include <chrono>
#include <csignal>

#include "Core/Base/SealedFile.h"
#include "Core/Caching/Tier.h"

namespace sluice {
namespace {

constexpr SealedFormat kIndexFormat{"SLUICECI", 1, "Sluice cache index"};
constexpr size_t kSealedBytes = kFileHeaderBytes + 4 + sizeof(RingState) + 8;
constexpr uint64_t kTimeMask = (uint64_t{1} << 40) - 1;

using Bucket = std::array<RingSlot, 16>;
static_assert(sizeof(Bucket) == 16 * 24);

uint32_t CheckOf(const RingSlot& slot) {
  return static_cast<uint32_t>(Mix(Mix(Mix(slot.position) + slot.bytes) ^ slot.hash));
}

bool IsWhole(const RingSlot& slot) { return slot.check == CheckOf(slot); }

uint64_t Milliseconds() {
  const auto now = std::chrono::system_clock::now().time_since_epoch();
  return std::chrono::duration_cast<std::chrono::milliseconds>(now).count() & kTimeMask;
}

uint64_t OffsetOf(uint64_t bucket) { return RingState::kHeaderBytes + bucket * sizeof(Bucket); }

// What lies past the end of the file stays empty.
template <class Values>
void ReadInto(const Descriptor& file, uint64_t offset, Values& values) {
  (void)file.ReadAt(offset, std::as_writable_bytes(std::span(values)));
}

}  // namespace

uint64_t RingState::IndexBytes() const { return OffsetOf(Buckets()); }

RingSlot RingSlot::ClaimOn(uint64_t hash) {
  return {hash, static_cast<uint64_t>(getpid()) << 40 | Milliseconds(), kClaim};
}

bool RingSlot::IsLiveClaim() const {
  const auto age = static_cast<double>((Milliseconds() - position) & kTimeMask);
  // Signal 0 only asks whether the process exists.
  return bytes == kClaim && age < 1000 * kClaimSeconds &&
         kill(static_cast<pid_t>(position >> 40), 0) == 0;
}

std::optional<RingState> RingIndex::State() const {
  std::array<std::byte, kSealedBytes> sealed{};
  ReadInto(file_, 0, sealed);
  try {
    const auto ring = ByteReader(Unseal(kIndexFormat, sealed, file_.path())).Value<RingState>();
    if (ring.limit_bytes > ring.IndexBytes() + RingState::kHeaderBytes) return ring;
  } catch (const Error&) {
    // The caller starts the tier afresh.
  }
  return std::nullopt;
}

void RingIndex::SetState(const RingState& ring) const {
  file_.WriteAt(0, Seal(kIndexFormat, AsText(std::as_bytes(std::span(&ring, 1)))));
}

bool RingIndex::IsBlank() const {
  std::array<std::byte, kSealedBytes> sealed{};
  ReadInto(file_, 0, sealed);
  return sealed == decltype(sealed){};
}

void RingIndex::Clear(const RingState& ring) const {
  file_.Resize(0);
  file_.Resize(ring.IndexBytes());
}

RingSlot RingIndex::Find(const RingState& ring, uint64_t hash, bool& damaged) const {
  Bucket bucket{};
  ReadInto(file_, OffsetOf(hash % ring.Buckets()), bucket);
  damaged = damaged || !std::ranges::all_of(bucket, IsWhole);
  const auto slot = std::ranges::find(bucket, hash, &RingSlot::hash);
  return slot != bucket.end() && IsWhole(*slot) ? *slot : RingSlot();
}

void RingIndex::Set(const RingState& ring, RingSlot slot) const {
  const uint64_t offset = OffsetOf(slot.hash % ring.Buckets());
  Bucket bucket{};
  ReadInto(file_, offset, bucket);
  std::ranges::replace_if(bucket, std::not_fn(IsWhole), RingSlot());
  auto* place = std::ranges::find(bucket, slot.hash, &RingSlot::hash);
  if (place == bucket.end()) {
    if (slot.bytes == 0) return;
    place = std::ranges::min_element(bucket, {}, [&](const RingSlot& other) {
      if (other.IsLiveRecord(ring)) return other.position + 1;
      return other.IsLiveClaim() ? UINT64_MAX : 0;
    });
  }
  slot.check = CheckOf(slot);
  *place = slot;
  file_.WriteAt(offset, std::as_bytes(std::span(bucket)));
}

std::vector<RingSlot> RingIndex::LiveRecords(const RingState& ring, size_t most) const {
  constexpr uint64_t kBucketsPerRead = 4096;
  const uint64_t end = std::min<uint64_t>(ring.IndexBytes(), file_.Status().st_size);
  std::vector<RingSlot> live;
  for (uint64_t first = 0; OffsetOf(first) < end && live.size() < most; first += kBucketsPerRead) {
    std::vector<RingSlot> slots(kBucketsPerRead * Bucket().size());
    ReadInto(file_, OffsetOf(first), slots);
    std::ranges::copy_if(slots, std::back_inserter(live), [&](const RingSlot& slot) {
      return slot.IsLiveRecord(ring) && IsWhole(slot);
    });
  }
  return live;
}

}  // namespace sluice
