#include "Core/Sources/Blocklets/StoredRanges.h"

namespace sluice {
namespace {

constexpr uint32_t kFirstRangeZone = 0x80000000;
constexpr uint64_t kRootPage = ~uint64_t{0};
constexpr int kLastMark = 255;

Key RootOf(Key key) {
  key.page = kRootPage;
  return key;
}

// A page's limits are kept as marks on a scale from its group's lowest value to its highest.
double ValueAtMark(const double* scale, int mark) {
  return std::lerp(scale[0], scale[1], static_cast<double>(mark) / kLastMark);
}

void AppendMarks(const double* scale, const double* range, Bytes& out) {
  int low = kLastMark;
  int high = 0;
  if (range[0] <= range[1]) {
    low = 0;
    high = kLastMark;
    for (int stride = (kLastMark + 1) / 2; stride > 0; stride /= 2) {
      if (ValueAtMark(scale, low + stride) <= range[0]) low += stride;
      if (ValueAtMark(scale, high - stride) >= range[1]) high -= stride;
    }
    low = std::min(low, high);
  }
  AppendValue(out, std::array{static_cast<uint8_t>(low), static_cast<uint8_t>(high)});
}

class StoredIndex final : public RangeIndex {
 public:
  StoredIndex(const ArrayAt& which, size_t limits, size_t first, std::string path,
              std::function<Bytes(const Key&)> value_of)
      : root_{which.step, kFirstRangeZone + which.zone, which.array, kRootPage},
        limits_(limits),
        first_(first),
        path_(std::move(path)),
        value_of_(std::move(value_of)) {
    const Bytes root = Load(root_, 8 + 8 * limits_);
    for (ByteReader records(root); !records.rest().empty();) {
      const auto number = records.Value<uint64_t>();
      const auto all = ToVector<double>(records.Take(limits_, sizeof(double)));
      groups_.push_back({number, all[first_], all[first_ + 1]});
    }
    std::ranges::sort(groups_, {}, &PageRange::number);
  }

  [[nodiscard]] std::vector<PageRange> Groups() const override { return groups_; }

  [[nodiscard]] std::vector<PageRange> PagesOf(uint64_t group) const override {
    const auto found = std::ranges::lower_bound(groups_, group, {}, &PageRange::number);
    if (found == groups_.end() || found->number != group) return {};
    const std::array scale{found->low, found->high};
    const Bytes value = Load({root_.step, root_.zone, root_.array, group}, 2 + limits_);
    std::vector<PageRange> pages;
    for (ByteReader records(value); !records.rest().empty();) {
      const uint64_t page = group << kGroupBits | records.Value<uint16_t>();
      const auto marks = ToVector<uint8_t>(records.Take(limits_));
      if (marks[first_] > marks[first_ + 1]) continue;
      pages.push_back({page, ValueAtMark(scale.data(), marks[first_]),
                       ValueAtMark(scale.data(), marks[first_ + 1])});
    }
    std::ranges::sort(pages, {}, &PageRange::number);
    return pages;
  }

 private:
  [[nodiscard]] Bytes Load(const Key& key, size_t record_bytes) const {
    Bytes value = value_of_(key);
    if (value.size() % record_bytes != 0) throw CorruptData(path_, "it has impossible ranges");
    return value;
  }

  Key root_;
  size_t limits_;
  size_t first_;  // The place of the component's low limit.
  std::string path_;
  std::function<Bytes(const Key&)> value_of_;
  std::vector<PageRange> groups_;
};

}  // namespace

void RangeWriter::Add(const Key& page, const ArrayRanges& ranges) {
  const std::lock_guard lock(mutex_);
  Records& group =
      waiting_[{page.step, kFirstRangeZone + page.zone, page.array, page.page >> kGroupBits}];
  group.limits = ranges.size();
  AppendValue(group.bytes, page.page);
  Append(group.bytes, std::as_bytes(std::span(ranges)));
}

void RangeWriter::FlushWholeGroups() {
  constexpr size_t kMostWaitingGroups = 256;
  if (waiting_.size() > kMostWaitingGroups) FileWholeGroups(&StoreWriter::Put);
}

void RangeWriter::FileWholeGroups(Put put) {
  std::erase_if(waiting_, [&](const auto& group) {
    const auto& [key, pages] = group;
    const bool is_whole = pages.Count() == size_of_(key.zone - kFirstRangeZone, key.page);
    if (is_whole) FileGroup(key, pages, put);
    return is_whole;
  });
}

// Sorting makes the bytes independent of the order in which threads and ranks added the pages.
void RangeWriter::FileGroup(const Key& key, const Records& pages, Put put) {
  std::map<uint64_t, ArrayRanges> sorted;
  for (ByteReader records(pages.bytes); !records.rest().empty();) {
    const auto page = records.Value<uint64_t>();
    sorted[page] = ToVector<double>(records.Take(pages.limits, sizeof(double)));
  }
  ArrayRanges all = sorted.begin()->second;
  for (const auto& [page, ranges] : sorted) IncludeRanges(ranges, all);
  Bytes value;
  for (const auto& [page, ranges] : sorted) {
    AppendValue(value, static_cast<uint16_t>(page % (1 << kGroupBits)));
    for (size_t at = 0; at < all.size(); at += 2) AppendMarks(&all[at], &ranges[at], value);
  }
  (store_.*put)(key, value);
  Bytes& root = roots_[RootOf(key)].bytes;
  AppendValue(root, key.page);
  Append(root, std::as_bytes(std::span(all)));
}

// Rank 0 gets the groups that several ranks share, and the ranges of all the others.
void RangeWriter::Finish(Job& job) {
  Bytes mine;
  job.Together([&] {
    FileWholeGroups(&StoreWriter::PutInOrder);
    for (auto* lists : {&waiting_, &roots_}) {
      for (const auto& [key, records] : std::exchange(*lists, {})) {
        AppendValue(mine, key);
        AppendValue(mine, records.limits);
        AppendSequence(mine, records.bytes);
      }
    }
  });
  const std::vector<Bytes> all = Gather(job.ranks(), std::move(mine));
  job.Together([&] {
    for (const Bytes& theirs : all) {
      for (ByteReader lists(theirs); !lists.rest().empty();) {
        const auto key = lists.Value<Key>();
        Records& records = (key.page == kRootPage ? roots_ : waiting_)[key];
        records.limits = lists.Value<size_t>();
        Append(records.bytes, lists.Take(lists.Value<uint64_t>()));
      }
    }
    for (const auto& [key, pages] : waiting_) FileGroup(key, pages, &StoreWriter::Put);
    for (const auto& [key, groups] : roots_) store_.Put(key, groups.bytes);
  });
}

std::shared_ptr<const RangeIndex> ReadRanges(const ArrayAt& which, const ArrayInfo& array,
                                             int component, const std::string& path,
                                             std::function<Bytes(const Key&)> value_of) {
  const size_t limits = EmptyRanges(array.components).size();
  const size_t first = component == kMagnitude ? limits - 2 : 2 * static_cast<size_t>(component);
  return std::make_shared<StoredIndex>(which, limits, first, path, std::move(value_of));
}

}  // namespace sluice
