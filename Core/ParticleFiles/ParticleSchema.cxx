#include "Core/ParticleFiles/ParticleSchema.h"

#include "Core/Grid/Times.h"
#include "Core/ParticleFiles/Particles.pb.h"
#include "Core/Sources/Blocklets/Messages.h"
#include "Core/Sources/Blocklets/Schema.h"

namespace sluice {
namespace {

ParticleFile ReadFile(const proto::ParticleStep::File& message, const ParticleArrays& arrays) {
  Require(message.particles() >= 1 && message.particles() <= kMaxParticlesPerFile &&
              message.header_bytes() <= 1024 * kMiB && message.head_bytes() <= kMiB &&
              message.runs() <= message.particles() &&
              static_cast<size_t>(message.intervals_size()) == 2 * IntervalCount(arrays),
          "data file");
  return {static_cast<int64_t>(message.particles()),
          static_cast<int64_t>(message.header_bytes()),
          static_cast<int64_t>(message.head_bytes()),
          static_cast<int64_t>(message.runs()),
          message.head_checksum(),
          ToVector<ValueRange>(
              std::as_bytes(std::span(message.intervals().data(), message.intervals().size())))};
}

}  // namespace

ArrayRanges RangesOf(const ParticleStep& step, size_t array) {
  if (array == 0) return {};
  ValueRange range;
  for (const ParticleFile& file : step.files) range.Include(file.intervals[IntervalOfArray(array)]);
  ArrayRanges ranges = EmptyRanges(step.arrays[array].components);
  std::ranges::copy(std::array{range.low, range.high}, ranges.end() - 2);
  return ranges;
}

std::string EncodeParticleSeries(const ParticleSeries& series) {
  proto::ParticleSeries message;
  message.mutable_times()->Add(series.times.begin(), series.times.end());
  for (const std::string& name : series.array_names) message.add_array_names(name);
  return message.SerializeAsString();
}

ParticleSeries DecodeParticleSeries(std::string_view encoded, const std::string& path) {
  return Decode<proto::ParticleSeries>(encoded, path, [](const proto::ParticleSeries& message) {
    ParticleSeries series{{message.times().begin(), message.times().end()},
                          {message.array_names().begin(), message.array_names().end()}};
    CheckTimes(series.times, "it");
    return series;
  });
}

std::string EncodeParticleStep(const ParticleStep& step) {
  proto::ParticleStep message;
  for (const ArrayInfo& array : step.arrays) WriteArray(array, *message.add_arrays());
  for (const ParticleFile& file : step.files) {
    proto::ParticleStep::File& out = *message.add_files();
    out.set_particles(file.particles);
    out.set_header_bytes(file.header_bytes);
    out.set_head_bytes(file.head_bytes);
    out.set_runs(file.runs);
    out.set_head_checksum(file.head_checksum);
    for (const ValueRange& interval : file.intervals) {
      out.add_intervals(interval.low);
      out.add_intervals(interval.high);
    }
  }
  message.set_seed(step.seed);
  message.set_id_array(step.id_array);
  message.set_field_data(EncodeFieldData(step.field_data));
  return message.SerializeAsString();
}

ParticleStep DecodeParticleStep(std::string_view encoded, const std::string& path) {
  std::string field_data;
  auto step = Decode<proto::ParticleStep>(encoded, path, [&](const proto::ParticleStep& message) {
    ParticleStep read{.seed = message.seed(), .id_array = message.id_array()};
    int64_t columns = 0;
    for (const proto::Array& array : message.arrays()) {
      columns += read.arrays.emplace_back(ReadArray(array)).components;
    }
    Require(columns >= 3 && columns <= kMaxParticleColumns && read.arrays[0].components == 3 &&
                IsFloating(read.arrays[0].type),
            "list of arrays");
    Require(read.id_array == 0 ||
                (read.id_array < read.arrays.size() && read.arrays[read.id_array].components == 1),
            "list of arrays");
    Require(message.files_size() <= kMaxParticleFiles, "number of files");
    for (const auto& file : message.files()) read.files.push_back(ReadFile(file, read.arrays));
    field_data = message.field_data();
    return read;
  });
  step.field_data = DecodeFieldData(AsBytes(field_data), path);
  return step;
}

}  // namespace sluice
