#include "Writers/StoredSteps.h"

#include "Core/ParticleFiles/ParticleStore.h"
#include "Core/Sources/Blocklets/BlockletStore.h"
#include "Core/Sources/Patches/PatchStore.h"
#include "Core/Sources/ReadBox.h"
#include "Writers/ArraySpans.h"

namespace sluice {
namespace {

// For the indexes and decoded patches of the stored step that is compared.
constexpr int64_t kComparisonBytes = 256 * kMiB;

std::unique_ptr<StoredField> OpenStoredField(Job& job, const SeriesPlan& plan) {
  const Origin origin{{std::shared_ptr<void>(), &LocalFileSystem()}, plan.path};
  if (plan.kind->extension == kPatchKind.extension)
    return std::make_unique<PatchStore>(job, origin);
  return std::make_unique<BlockletStore>(job, origin);
}

ParticleStore OpenStoredParticles(Job& job, const SeriesPlan& plan) {
  return {job, {{std::shared_ptr<void>(), &LocalFileSystem()}, plan.path}};
}

bool AreWithin(double tolerance, ScalarType type, ByteView stored, const std::byte* given) {
  if (std::equal(stored.begin(), stored.end(), given)) return true;
  return IsFloating(type) && WithScalarType(type, [&]<class T>(T) {
           const auto* first = reinterpret_cast<const T*>(stored.data());
           return std::equal(first, first + stored.size() / sizeof(T),
                             reinterpret_cast<const T*>(given), [&](double a, double b) {
                               return a == b || std::abs(a - b) <= tolerance ||
                                      (std::isnan(a) && std::isnan(b));
                             });
         });
}

bool HasValuesOf(Job& job, StoredField& field, const ArrayAt& which, const Piece& piece,
                 const std::byte* given, double tolerance) {
  const ArrayInfo& array = field.catalog().arrays[which.array];
  const Grid& grid = field.catalog().grid(which.zone);
  const Box samples = grid.Samples(array.centering, piece.valid);
  const Box spanned = grid.Samples(array.centering, piece.stored);
  Bytes stored(samples.Count() * array.TupleBytes());
  ReadBox(job, field, which, samples, stored.data());
  const int64_t row_bytes = samples.Size(0) * array.TupleBytes();
  for (int64_t at = 0; at < samples.Count(); at += samples.Size(0)) {
    if (!AreWithin(tolerance, array.type,
                   ByteView(stored).subspan(at * array.TupleBytes(), row_bytes),
                   given + spanned.OffsetOf(samples.IndexAt(at)) * array.TupleBytes())) {
      return false;
    }
  }
  return true;
}

// The same mesh cut by another set of ranks has other pages, and so counts as a different one.
bool HasMeshOf(Job& job, StoredField& field, uint32_t number, const MeshInput& input,
               const StepDescription& step, const Tolerances& tolerances) {
  const auto checksum = [](const PageSource& source, uint32_t at) {
    return source.FactsAt(at)->outlines[kMeshZone].checksum;
  };
  if (checksum(field, number) != checksum(*input.source, input.step)) return false;
  bool is_same = true;
  for (size_t at = 0; at < step.arrays.size(); ++at) {
    const ArrayInfo& array = step.arrays[at];
    if (array.IsCoordinates()) continue;
    const uint32_t stored = *FindArray(field.catalog().arrays, array.name, array.centering);
    for (auto [page, end] = input.pages[kMeshZone]; page < end && is_same; ++page) {
      const auto place = static_cast<uint64_t>(page);
      Bytes given;
      input.source->Read(std::array{Key{input.step, kMeshZone, input.arrays[at], place}},
                         [&](size_t, ByteView values) { Append(given, values); });
      field.Read(std::array{Key{number, kMeshZone, stored, place}}, [&](size_t, ByteView values) {
        is_same = values.size() == given.size() &&
                  AreWithin(step.ToleranceOf(at, tolerances), array.type,
                            Bytes(values.begin(), values.end()), given.data());
      });
      job.Poll();
    }
  }
  return is_same;
}

void IncludeBlock(const ParticleArrays& arrays, const ParticleBlock& block,
                  std::vector<ValueRange>& ranges) {
  for (size_t array = 0; array < arrays.size(); ++array) {
    const int components = arrays[array].components;
    WithScalarType(arrays[array].type, [&]<class T>(T) {
      const auto* tuple = reinterpret_cast<const T*>(block.tuples[array]);
      for (int64_t at = 0; at < block.count; ++at, tuple += components) {
        if (array == 0) {
          for (int axis = 0; axis < 3; ++axis)
            ranges[axis].Include(static_cast<double>(tuple[axis]));
        } else {
          ranges[IntervalOfArray(array)].Include(components == 1 ? static_cast<double>(*tuple)
                                                                 : Magnitude(tuple, components, 1));
        }
      }
    });
  }
}

void IncludeRanges(const std::vector<ValueRange>& more, std::vector<ValueRange>& ranges) {
  for (size_t at = 0; at < ranges.size(); ++at) ranges[at].Include(more[at]);
}

bool IsSameArray(const ArrayInfo& a, const ArrayInfo& b) {
  return a.name == b.name && a.centering == b.centering && DescribeChange(a, b) == nullptr;
}

}  // namespace

std::vector<FieldValue> StoredFieldData(Job& job, const SeriesPlan& plan) {
  if (plan.kind->extension == kParticleKind.extension)
    return OpenStoredParticles(job, plan).ReadStep(job, 0)->field_data;
  const auto field = OpenStoredField(job, plan);
  std::vector<FieldValue> values;
  job.Together([&] {
    if (job.ranks().rank() == 0) values = field->FieldDataAt(0);
  });
  return values;
}

bool IsStored(Job& job, GridInput& input, StepDescription step, const SeriesPlan& plan,
              uint32_t number) {
  const auto field = OpenStoredField(job, plan);
  const Catalog& catalog = field->catalog();
  std::vector<ArrayInfo> arrays;
  job.Together([&] {
    field->ReserveMemory(kComparisonBytes / 10, kComparisonBytes);
    const auto facts = field->FactsAt(number);
    for (const uint32_t array : facts->arrays) arrays.push_back(catalog.arrays[array]);
  });
  if (!AreSameZones(catalog.zones, step.zones) ||
      !std::ranges::is_permutation(arrays, step.arrays, IsSameArray)) {
    return false;
  }
  if (plan.tolerances.NeedSpans()) step.spans = MeasureSpans(job, input, step);
  bool is_same = true;
  const auto compare = [&](const Piece& piece) {
    for (size_t at = 0; at < step.arrays.size() && is_same; ++at) {
      const ArrayInfo& array = step.arrays[at];
      if (piece.arrays[at] == nullptr) continue;
      const ArrayAt which{number, piece.zone,
                          *FindArray(catalog.arrays, array.name, array.centering)};
      is_same = HasValuesOf(job, *field, which, piece, piece.arrays[at],
                            step.ToleranceOf(at, plan.tolerances));
    }
  };
  if (const MeshInput* mesh = input.mesh()) {
    job.Together([&] { is_same = HasMeshOf(job, *field, number, *mesh, step, plan.tolerances); });
  } else {
    input.ForEachPiece([](uint32_t) { return true; }, compare);
  }
  return !AnyRank(job.ranks(), !is_same);
}

bool IsStored(Job& job, PointInput& input, const ParticleStepDescription& step,
              const SeriesPlan& plan, uint32_t number) {
  const auto stored = OpenStoredParticles(job, plan).ReadStep(job, number);
  if (!std::ranges::equal(stored->arrays, step.arrays, IsSameArray)) return false;
  int64_t count = 0;
  std::vector<ValueRange> given(IntervalCount(step.arrays));
  for (size_t batch = 0; batch < input.BatchCount(); ++batch) {
    for (const ParticleBlock& block : input.Load(batch)) {
      count += block.count;
      IncludeBlock(step.arrays, block, given);
    }
  }
  count = SumOverRanks(job.ranks(), count);
  given = ReduceEach(job.ranks(), std::move(given),
                     [](ValueRange& all, const ValueRange& more) { all.Include(more); });
  std::vector<ValueRange> ranges(given.size());
  for (const ParticleFile& file : stored->files) {
    count -= file.particles;
    IncludeRanges(file.intervals, ranges);
  }
  return count == 0 && std::ranges::equal(ranges, given, [](const auto& a, const auto& b) {
           return a.low == b.low && a.high == b.high;
         });
}

}  // namespace sluice
