#include "Core/Analyses/SeedArrays.h"

namespace sluice {

SeedArrays::SeedArrays(Job& job, std::vector<ArrayInfo> arrays, std::span<const Seed> seeds,
                       Bytes rows)
    : arrays_(std::move(arrays)) {
  for (const ArrayInfo& array : arrays_) offsets_.push_back(offsets_.back() + array.TupleBytes());
  if (arrays_.empty()) return;
  const int ranks = job.ranks().size();
  Mail parcels;
  job.Together([&] {
    for (size_t at = 0; at < seeds.size(); ++at) {
      Bytes& parcel = parcels[static_cast<int>(seeds[at].id % ranks)];
      AppendValue(parcel, seeds[at].id / ranks);
      Append(parcel, ByteView(rows).subspan(at * row_bytes(), row_bytes()));
    }
    rows = {};
  });
  parcels = Exchange(job.ranks(), std::move(parcels));
  job.Together([&] {
    for (const auto& [sender, parcel] : parcels) {
      for (ByteReader reader(parcel); !reader.rest().empty();) {
        const size_t first = reader.Value<int64_t>() * row_bytes();
        if (rows_.size() < first + row_bytes()) rows_.resize(first + row_bytes());
        std::ranges::copy(reader.Take(row_bytes()), rows_.data() + first);
      }
    }
  });
}

std::optional<size_t> SeedArrays::Find(std::string_view name, int components) const {
  const auto found = std::ranges::find(arrays_, name, &ArrayInfo::name);
  if (found == arrays_.end()) return std::nullopt;
  if (found->components == components) return found - arrays_.begin();
  throw Error("SeedSource: the array ", Quoted(name), " has ", found->components,
              " components, and must have ", components, ".");
}

double SeedArrays::ValueOf(ByteView rows, int64_t row, size_t array, int component) const {
  double value = 0;
  WithScalarType(arrays_[array].type, [&]<class T>(T) {
    const size_t at = row * row_bytes() + offsets_[array] + component * sizeof(T);
    value = static_cast<double>(ByteReader(rows.subspan(at)).Value<T>());
  });
  return value;
}

Bytes SeedArrays::RowsOf(Job& job, std::span<const int64_t> ids) const {
  if (arrays_.empty()) return {};
  const int ranks = job.ranks().size();
  Mail parcels;
  job.Together([&] {
    for (const int64_t id : ids) AppendValue(parcels[static_cast<int>(id % ranks)], id / ranks);
  });
  parcels = Exchange(job.ranks(), std::move(parcels));
  job.Together([&] {
    for (auto& [sender, parcel] : parcels) {
      for (const int64_t row : ToVector<int64_t>(std::exchange(parcel, {})))
        Append(parcel, ByteView(rows_).subspan(row * row_bytes(), row_bytes()));
    }
  });
  parcels = Exchange(job.ranks(), std::move(parcels));
  Bytes rows;
  job.Together([&] {
    std::map<int64_t, ByteReader> readers;
    for (const auto& [sender, parcel] : parcels) readers.emplace(sender, parcel);
    rows.reserve(ids.size() * row_bytes());
    for (const int64_t id : ids) Append(rows, readers.at(id % ranks).Take(row_bytes()));
  });
  return rows;
}

std::vector<int64_t> IdsOf(std::span<const Seed> seeds) {
  std::vector<int64_t> ids(seeds.size());
  std::ranges::transform(seeds, ids.begin(), &Seed::id);
  return ids;
}

}  // namespace sluice
