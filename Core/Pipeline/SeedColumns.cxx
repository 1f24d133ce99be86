#include "Core/Pipeline/SeedColumns.h"

#include <vtkDataSet.h>
#include <vtkPointData.h>

#include "Core/Grid/Masks.h"
#include "Core/Pipeline/VtkArrays.h"

namespace sluice {
namespace {

// An array whose leaves disagree on its components is left out.
std::vector<ArrayInfo> UnionOfArrays(Job& job, const std::vector<Leaf>& leaves) {
  Bytes mine;
  job.Together([&] {
    for (const Leaf& leaf : leaves) {
      for (const ArrayInfo& array : NumericArraysOf(leaf.data, Centering::kPoints)) {
        if (array.name == kGhostArrayName) continue;
        AppendSequence(mine, array.name);
        AppendValue(mine,
                    std::array{static_cast<int>(array.type), array.components, array.vtk_type});
      }
    }
  });
  std::vector<ArrayInfo> arrays;
  std::vector<int64_t> holders;
  // Ranks whose leaves have the same arrays count as one.
  AppendValue(mine, int64_t{std::ssize(leaves)});
  int64_t all = 0;
  for (const Bytes& theirs : DistinctOverRanks(job.ranks(), mine)) {
    all += ByteReader(ByteView(theirs).last(sizeof(all))).Value<int64_t>();
    for (ByteReader reader(ByteView(theirs).first(theirs.size() - sizeof(all)));
         !reader.rest().empty();) {
      const std::string name = reader.String();
      const auto [type, components, vtk_type] = reader.Value<std::array<int, 3>>();
      const size_t at = std::ranges::find(arrays, name, &ArrayInfo::name) - arrays.begin();
      if (at == arrays.size()) {
        arrays.push_back(
            {name, Centering::kPoints, static_cast<ScalarType>(type), components, vtk_type});
        holders.push_back(0);
      }
      holders[at] += arrays[at].vtk_type == vtk_type ? 1 : 0;
      if (arrays[at].components != components) arrays[at].components = 0;
    }
  }
  for (size_t at = 0; at < arrays.size(); ++at) {
    if (holders[at] < all)
      std::tie(arrays[at].type, arrays[at].vtk_type) = std::pair(ScalarType::kFloat64, VTK_DOUBLE);
  }
  std::erase_if(arrays, [](const ArrayInfo& array) { return array.components == 0; });
  return arrays;
}

}  // namespace

SeedArrays ReadSeedArrays(Job& job, const std::vector<Leaf>& leaves, std::span<const Seed> seeds,
                          std::span<const LeafPoint> sources) {
  std::vector<ArrayInfo> arrays = UnionOfArrays(job, leaves);
  Bytes rows;
  job.Together([&] {
    size_t row_bytes = 0;
    for (const ArrayInfo& array : arrays) row_bytes += array.TupleBytes();
    rows.resize(seeds.size() * row_bytes);
    size_t offset = 0;
    for (const ArrayInfo& array : arrays) {
      std::vector<vtkSmartPointer<vtkDataArray>> columns;
      for (const Leaf& leaf : leaves) {
        vtkDataArray* given = leaf.data->GetPointData()->GetArray(array.name.c_str());
        const bool is_whole =
            given != nullptr && given->GetNumberOfTuples() >= leaf.data->GetNumberOfPoints();
        columns.push_back(is_whole ? ContiguousAs(array, given) : nullptr);
      }
      const size_t size = array.TupleBytes();
      const std::vector<double> absent(array.components,
                                       array.type == ScalarType::kFloat64 ? kNaN : 0);
      for (size_t at = 0; at < sources.size(); ++at) {
        vtkDataArray* column = columns[sources[at].leaf];
        const void* tuple = absent.data();
        if (column != nullptr) tuple = DataOf(column) + sources[at].point * size;
        std::memcpy(rows.data() + at * row_bytes + offset, tuple, size);
      }
      offset += size;
    }
  });
  return {job, std::move(arrays), seeds, std::move(rows)};
}

void WriteSeedArrays(const SeedArrays& arrays, ByteView rows, int64_t tuples,
                     const std::function<int64_t(int64_t)>& row_of, vtkFieldData* to) {
  for (size_t number = 0; number < arrays.arrays().size(); ++number) {
    const ArrayInfo& info = arrays.arrays()[number];
    if (to->HasArray(info.name.c_str()) != 0) continue;
    const auto array = NewArray(info, tuples);
    const size_t size = info.TupleBytes();
    std::byte* out = DataOf(array);
    for (int64_t at = 0; at < tuples; ++at)
      std::memcpy(out + at * size,
                  rows.data() + row_of(at) * arrays.row_bytes() + arrays.OffsetOf(number), size);
    Attach(to, info, array);
  }
}

}  // namespace sluice
