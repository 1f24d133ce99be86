#include "Core/ParticleFiles/DataFileReader.h"

namespace sluice {
namespace {

// Each reading thread holds about twice this.
constexpr int64_t kGroupBytes = 2 * kMiB;

void ColumnsToTuples(const std::byte* columns, int64_t stride, const ArrayInfo& array,
                     std::span<const uint32_t> which, std::byte* to) {
  WithScalarType(array.type, [&](auto value) {
    const int64_t components = array.components;
    for (const uint32_t at : which) {
      for (int64_t component = 0; component < components; ++component, to += sizeof(value)) {
        std::memcpy(to, columns + (component * stride + at) * sizeof(value), sizeof(value));
      }
    }
  });
}

}  // namespace

DataFileReader::DataFileReader(StoreFiles& store, std::string path, const ParticleStep& step,
                               const FilePart& part)
    : store_(store),
      path_(std::move(path)),
      arrays_(step.arrays),
      info_(step.files[part.file]),
      follows_ids_(step.id_array != 0),
      part_(part),
      file_(
          store.files().OpenSized(path_, IndexOffset(info_, arrays_) + IndexBytes(info_, arrays_))),
      runs_(arrays_, 0),
      columns_(arrays_.size()) {}

void DataFileReader::ReadBytes(int64_t offset, ByteSpan out) {
  file_->Read(offset, out);
  store_.Count(out.size());
}

IndexHead DataFileReader::ReadHead() {
  Bytes sealed(info_.head_bytes);
  ReadBytes(IndexOffset(info_, arrays_), sealed);
  return DecodeIndexHead(sealed, info_, follows_ids_, path_);
}

void DataFileReader::CheckHeader(const IndexHead& head) {
  Bytes header(info_.header_bytes);
  ReadBytes(0, header);
  if (Checksum(header, head.seed) == head.header_checksum) return;
  throw CorruptData(path_, "the checksum of its HDF5 header does not match");
}

void DataFileReader::Read(const IndexHead& head, size_t first_tier, size_t end_tier,
                          const ParticleFilter& filter, const Receiver& receive) {
  if (first_tier >= end_tier) return;
  seed_ = head.seed;
  std::vector<Candidate> candidates = FindRuns(head, first_tier, end_tier, filter);
  const int64_t group_particles = kGroupBytes / RecordBytes(arrays_);
  for (std::span rest(candidates); !rest.empty();) {
    size_t size = 0;
    for (stride_ = 0; size < rest.size() && stride_ <= group_particles; ++size) {
      rest[size].start = static_cast<uint32_t>(stride_);
      stride_ += rest[size].run.count;
    }
    ReadGroup(rest.first(size), filter, receive);
    rest = rest.subspan(size);
  }
}

std::vector<DataFileReader::Candidate> DataFileReader::FindRuns(const IndexHead& head,
                                                                size_t first_tier, size_t end_tier,
                                                                const ParticleFilter& filter) {
  const auto base = static_cast<int64_t>(head.FirstRun(first_tier));
  const auto count = static_cast<int64_t>(head.FirstRun(end_tier)) - base;
  runs_ = RunTable(arrays_, count);
  ReadBytes(IndexOffset(info_, arrays_) + info_.head_bytes + base * RunTable::RecordBytes(arrays_),
            runs_.Records(0, count));
  std::vector<Candidate> candidates;
  for (size_t tier = first_tier; tier < end_tier; ++tier) {
    const size_t begin = head.FirstRun(tier) - base;
    const size_t end = head.FirstRun(tier + 1) - base;
    bool is_whole = Checksum(runs_.Records(begin, end), seed_) == head.tiers[tier].runs_checksum;
    uint64_t next = head.FirstParticle(tier);
    for (size_t record = begin; record < end; ++record) {
      const RunSpan run = runs_.span(record);
      is_whole = is_whole && run.first == next && run.count <= kMaxRunParticles;
      next = run.end();
      const uint32_t from = std::max(run.first, head.FirstParticle(tier, part_.first_cell));
      const uint64_t to = std::min<uint64_t>(next, head.FirstParticle(tier, part_.end_cell));
      if (from >= to || !filter.MayTake(runs_.intervals(record))) continue;
      candidates.push_back({record, run, {from, static_cast<uint32_t>(to - from)}});
    }
    if (!is_whole || next != head.tiers[tier].end()) {
      throw CorruptData(path_, "the checksum of its index does not match");
    }
  }
  return candidates;
}

// The arrays that the filter tests come first, as they may spare us the others.
void DataFileReader::ReadGroup(std::span<Candidate> group, const ParticleFilter& filter,
                               const Receiver& receive) {
  std::vector<uint32_t> kept;
  for (const Candidate& one : group) {
    const uint32_t first = one.start + one.wanted.first - one.run.first;
    for (uint32_t at = 0; at < one.wanted.count; ++at) kept.push_back(first + at);
  }
  LoadArrays(group, [&](size_t array) { return filter.Tests(array); });
  for (size_t array = 0; array < arrays_.size(); ++array) {
    filter.Apply(array, arrays_[array], columns_[array].data(), stride_, kept);
  }
  std::vector<uint32_t> places;
  auto next = kept.begin();
  for (Candidate& one : group) {
    const auto end = std::lower_bound(next, kept.end(), one.start + one.run.count);
    one.is_needed = next != end;
    for (; next != end; ++next) places.push_back(*next - one.start + one.run.first);
  }
  LoadArrays(group, [&](size_t array) { return !filter.Tests(array); });
  const std::vector<std::byte*> out = receive(places);
  for (size_t array = 0; array < arrays_.size(); ++array) {
    ColumnsToTuples(columns_[array].data(), stride_, arrays_[array], kept, out[array]);
  }
}

// Runs that follow each other in the file are read as one.
void DataFileReader::ForEachRead(size_t array, std::span<const Candidate> group,
                                 const std::function<void(int64_t, ByteSpan)>& visit) {
  int64_t offset = info_.header_bytes;
  for (size_t before = 0; before < array; ++before) {
    offset += info_.particles * arrays_[before].TupleBytes();
  }
  const int64_t value_bytes = SizeOf(arrays_[array].type);
  for (int64_t component = 0; component < arrays_[array].components; ++component) {
    for (size_t at = 0; at < group.size();) {
      const Candidate& first = group[at++];
      if (!first.is_needed) continue;
      uint64_t end = first.run.end();
      for (; at < group.size() && group[at].is_needed && group[at].run.first == end; ++at) {
        end = group[at].run.end();
      }
      visit(offset + (component * info_.particles + first.run.first) * value_bytes,
            ByteSpan(columns_[array])
                .subspan((component * stride_ + first.start) * value_bytes,
                         (end - first.run.first) * value_bytes));
    }
  }
}

void DataFileReader::LoadArrays(std::span<const Candidate> group,
                                const std::function<bool(size_t)>& is_chosen) {
  for (size_t array = 0; array < arrays_.size(); ++array) {
    if (!is_chosen(array)) continue;
    columns_[array].resize(stride_ * arrays_[array].TupleBytes());
    ForEachRead(array, group,
                [&](int64_t offset, ByteSpan out) { file_->WillRead(offset, out.size()); });
  }
  for (size_t array = 0; array < arrays_.size(); ++array) {
    if (!is_chosen(array)) continue;
    const ArrayInfo& info = arrays_[array];
    ForEachRead(array, group, [&](int64_t offset, ByteSpan out) { ReadBytes(offset, out); });
    for (const Candidate& one : group) {
      const std::byte* first = columns_[array].data() + one.start * SizeOf(info.type);
      if (!one.is_needed ||
          RunChecksum(seed_, one.run, info, first, stride_) == runs_.checksums(one.record)[array]) {
        continue;
      }
      throw CorruptData(path_, Text("the checksum of the ", Describe(info),
                                    " does not match from particle ", one.run.first));
    }
  }
}

}  // namespace sluice
