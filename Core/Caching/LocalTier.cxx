#include "Core/Caching/LocalTier.h"

#include <fcntl.h>
#include <sys/file.h>
#include <unistd.h>

#include <mutex>
#include <thread>

#include "Core/Base/SealedFile.h"
#include "Core/Base/Stopwatch.h"
#include "Core/Caching/RingIndex.h"

namespace sluice {
namespace {

constexpr SealedFormat kRingFormat{"SLUICECP", 1, "Sluice page cache"};
constexpr double kLockSeconds = 5;
constexpr size_t kMaxRecordsKeptOnResizing = 4 << 20;

// Another user could have made a folder of that name, to read our pages or to plant their own.
std::string PrivateFolder(const std::string& directory) {
  LocalFileSystem().CreateFolder(directory);
  std::string folder = Text(directory, "/sluice-", geteuid());
  struct stat status {};
  if (mkdir(folder.c_str(), 0700) != 0 && errno != EEXIST) FailOn("create the folder", folder);
  if (lstat(folder.c_str(), &status) != 0) FailOn("find", folder);
  if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() || (status.st_mode & 022) != 0) {
    throw Error(Quoted(folder), " is not a folder that only this user can change.");
  }
  return folder;
}

// Locks the tier among threads and processes. The system releases it if the process is killed.
class TierMutex {
 public:
  explicit TierMutex(const Descriptor& file) : file_(file) {}

  // A suspended process may hold the lock for ever, so waiting has a limit. Once one thread has
  // given up, all do.
  void lock() {
    std::unique_lock among_threads(mutex_);
    const Stopwatch waited;
    // Where there are no locks, checksums still keep a wrong page from being used.
    while (!has_given_up_ && flock(file_.fd(), LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK) {
      has_given_up_ = waited.Seconds() > kLockSeconds;
      std::this_thread::sleep_for(std::chrono::microseconds(50));
    }
    if (has_given_up_) throw Error("Another process keeps ", Quoted(file_.path()), " locked.");
    among_threads.release();
  }

  void unlock() {
    flock(file_.fd(), LOCK_UN);
    mutex_.unlock();
  }

 private:
  const Descriptor& file_;
  std::mutex mutex_;
  bool has_given_up_ = false;
};

// Reading takes no lock. A record may then be overwritten as it is read, which fails its checksum
// just as damage does, so a failure is looked at again under the lock.
class LocalTier final : public Tier {
 public:
  LocalTier(const std::string& folder, uint64_t limit_bytes, Complain complain)
      : index_file_(folder + "/index-1", kFlags, "open", 0600),
        ring_file_(folder + "/pages-1", kFlags, "open", 0600),
        limit_bytes_(limit_bytes),
        complain_(std::move(complain)) {
    for (const Descriptor* file : {&index_file_, &ring_file_}) {
      const struct stat status = file->Status();
      if (!S_ISREG(status.st_mode) || status.st_nlink > 1) {
        throw Error(Quoted(file->path()), " is not a file that Sluice made.");
      }
      file->ExpectRandomReads();
    }
    const std::lock_guard lock(mutex_);
    const RingState ring = index_.IsBlank() ? StartAfresh() : LockedState();
    if (ring.limit_bytes != limit_bytes_) Resize(ring);
  }

  void Get(std::span<const BlobId> ids, const Found& found) override {
    CheckNotDeleted();
    const std::optional<RingState> ring = index_.State();
    Bytes record;
    for (size_t at = 0; ring && at < ids.size(); ++at) {
      bool unsure = false;
      const RingSlot slot = index_.Find(*ring, ids[at].low, unsure);
      if (!slot.IsLiveRecord(*ring)) continue;
      if (const auto blob = Read(*ring, slot, ids[at], record)) {
        found(at, *blob, ring->head - slot.position > ring->Capacity() / 4 * 3);
      } else {
        ForgetIfDamaged(ids[at]);
      }
    }
  }

  void Put(std::span<const Blob> blobs) override {
    const std::lock_guard lock(mutex_);
    RingState ring = LockedState();
    const uint64_t capacity = ring.Capacity();
    std::vector<RingSlot> slots;
    Bytes run;
    for (const Blob& blob : blobs) {
      const uint64_t bytes = blob.bytes->size() + sizeof(uint64_t);
      if (bytes > std::min<uint64_t>(capacity / 2, INT32_MAX)) {
        index_.Set(ring, {blob.id.low});
        continue;
      }
      const uint64_t room = capacity - (ring.head + run.size()) % capacity;
      if (bytes > room || room == capacity) {
        WriteRun(ring, run, slots);
        ring.head += room % capacity;
      }
      slots.push_back({blob.id.low, ring.head + run.size(), static_cast<uint32_t>(bytes)});
      AppendChecked(run, blob);
    }
    WriteRun(ring, run, slots);
  }

  std::vector<size_t> Claim(std::span<const BlobId> ids, uint64_t since) override {
    const std::lock_guard lock(mutex_);
    const RingState ring = LockedState();
    std::vector<size_t> claimed;
    bool damaged = false;
    for (size_t at = 0; at < ids.size(); ++at) {
      const RingSlot slot = index_.Find(ring, ids[at].low, damaged);
      if ((slot.IsLiveRecord(ring) && slot.position >= since) || slot.IsLiveClaim()) continue;
      index_.Set(ring, RingSlot::ClaimOn(ids[at].low));
      claimed.push_back(at);
    }
    if (damaged) ComplainOfDamage(index_file_);
    return claimed;
  }

  uint64_t Mark() override { return index_.State().value_or(RingState()).head; }

  void Abandon(std::span<const BlobId> ids) override {
    const std::lock_guard lock(mutex_);
    const RingState ring = LockedState();
    bool damaged = false;
    for (const BlobId& id : ids) {
      if (index_.Find(ring, id.low, damaged).bytes == RingSlot::kClaim) index_.Set(ring, {id.low});
    }
  }

 private:
  static constexpr int kFlags = O_RDWR | O_CREAT | O_NOFOLLOW | O_NONBLOCK;

  void CheckNotDeleted() const {
    for (const Descriptor* file : {&index_file_, &ring_file_}) {
      if (file->Status().st_nlink == 0) throw Error(Quoted(file->path()), " has been deleted.");
    }
  }

  void ComplainOfDamage(const Descriptor& file) const {
    complain_(Text(Quoted(file.path()), " is damaged."));
  }

  RingState LockedState() {
    const std::optional<RingState> ring = index_.State();
    if (ring && std::cmp_equal(index_file_.Status().st_size, ring->IndexBytes())) return *ring;
    ComplainOfDamage(index_file_);
    return StartAfresh();
  }

  RingState StartAfresh() {
    const RingState ring{limit_bytes_, 0};
    ring_file_.Resize(0);
    index_.Clear(ring);
    ring_file_.WriteAt(0, FileHeader(kRingFormat));
    index_.SetState(ring);
    return ring;
  }

  // Records stay where they are in the file, and those past its new end are lost.
  void Resize(const RingState& old) {
    const std::vector<RingSlot> records = index_.LiveRecords(old, kMaxRecordsKeptOnResizing);
    RingState ring{limit_bytes_, 0};
    ring.head = std::min({old.head, old.Capacity(), ring.Capacity()});
    index_file_.Resize(0);
    ring_file_.Resize(RingState::kHeaderBytes + ring.head);
    index_.Clear(ring);
    for (RingSlot slot : records) {
      slot.position %= old.Capacity();
      if (slot.IsLiveRecord(ring)) index_.Set(ring, slot);
    }
    index_.SetState(ring);
  }

  std::optional<ByteView> Read(const RingState& ring, const RingSlot& slot, const BlobId& id,
                               Bytes& record) const {
    record.resize(slot.bytes);
    const uint64_t offset = RingState::kHeaderBytes + slot.position % ring.Capacity();
    return CheckedBlob(id, ByteView(record).first(ring_file_.ReadAt(offset, record)));
  }

  void ForgetIfDamaged(const BlobId& id) {
    const std::lock_guard lock(mutex_);
    const RingState ring = LockedState();
    bool damaged = false;
    const RingSlot slot = index_.Find(ring, id.low, damaged);
    Bytes record;
    if (!slot.IsLiveRecord(ring) || Read(ring, slot, id, record)) return;
    ComplainOfDamage(ring_file_);
    index_.Set(ring, {id.low});
  }

  // In this order, a process that is killed leaves no slot that points at the wrong bytes.
  void WriteRun(RingState& ring, Bytes& run, std::vector<RingSlot>& slots) {
    if (run.empty()) return;
    const uint64_t offset = RingState::kHeaderBytes + ring.head % ring.Capacity();
    ring.head += run.size();
    index_.SetState(ring);
    ring_file_.WriteAt(offset, run);
    for (const RingSlot& slot : slots) index_.Set(ring, slot);
    run.clear();
    slots.clear();
  }

  Descriptor index_file_;
  Descriptor ring_file_;
  RingIndex index_{index_file_};
  uint64_t limit_bytes_;
  Complain complain_;
  TierMutex mutex_{index_file_};
};

}  // namespace

double LocalTierBytesFor(const BlobTotals& blobs) {
  constexpr double kRingShare =
      1 - static_cast<double>(sizeof(RingSlot)) / RingState::kBytesPerSlot;
  // The end of the ring may go unused, and a bucket must hardly ever overflow.
  const double ring =
      blobs.bytes + blobs.count * sizeof(uint64_t) + 2 * static_cast<double>(blobs.largest_bytes);
  return std::max(ring / kRingShare, 4 * blobs.count * RingState::kBytesPerSlot) + 1024;
}

std::unique_ptr<Tier> OpenLocalTier(const std::string& directory, int64_t limit_bytes,
                                    Tier::Complain complain) {
  return std::make_unique<LocalTier>(PrivateFolder(directory), limit_bytes, std::move(complain));
}

}  // namespace sluice
