#include "Core/ParticleFiles/ParticleWriter.h"

#include "Core/Grid/Times.h"
#include "Core/ParticleFiles/DataFileWriter.h"
#include "Core/ParticleFiles/ParticleExchange.h"
#include "Core/ParticleFiles/ParticleIds.h"
#include "Core/ParticleFiles/Random.h"

namespace sluice {
namespace {

const ParticleWriteOptions& Checked(const ParticleWriteOptions& options) {
  options.aggregation.Check();
  return options;
}

}  // namespace

ParticleWriter::ParticleWriter(Job& job, FileSystem& files, std::string path,
                               const ParticleWriteOptions& options)
    : job_(job),
      path_(std::move(path)),
      options_(Checked(options)),
      store_(job, files, {path_, kParticleKind}, options.intent),
      replaces_steps_(store_.base() != nullptr) {
  if (replaces_steps_) series_ = DecodeParticleSeries(store_.base()->manifest().metadata, path_);
  if (options.aggregation.kind == AggregationKind::kAdaptive &&
      options.aggregation.partition_factor != AggregationOptions().partition_factor) {
    job.Warn("PartitionFactor applies only when Aggregation is Uniform.");
  }
  if (options.aggregation.kind == AggregationKind::kUniform &&
      options.aggregation.target_file_mib != AggregationOptions().target_file_mib) {
    job.Warn("TargetFileSize applies only when Aggregation is Adaptive.");
  }
}

void ParticleWriter::BeginStep(ParticleStepDescription step) {
  int64_t columns = 0;
  for (const ArrayInfo& array : step.arrays) {
    columns += array.components;
    if (array.IsCoordinates() || std::ranges::count(series_.array_names, array.name) > 0) continue;
    series_.array_names.push_back(array.name);
  }
  if (columns > kMaxParticleColumns) {
    throw Error("Input has ", columns, " numbers for each point; the limit is ",
                kMaxParticleColumns, ". Choose fewer with Arrays.");
  }
  const bool replaces = std::exchange(replaces_steps_, false);
  const uint32_t replaced = replaces ? DropLaterTimes(series_.times, step.time, path_) : 0;
  number_ = AddTime(series_.times, step.time);
  for (uint32_t later = 0; later < replaced; ++later) store_.DropBaseStep(number_ + later);
  time_ = step.time.value_or(0);
  step_ = {std::move(step.arrays), {}, Mix(options_.seed), std::move(step.field_data)};
  file_count_ = 0;
}

void ParticleWriter::Add(std::span<const ParticleBlock> blocks) {
  std::optional<LocalParticles> mine;
  job_.Together([&] { mine.emplace(job_, step_.arrays, blocks); });
  if (!AnyRank(job_.ranks(), mine->count() > 0)) return;
  if (file_count_ == 0) {
    // An array that the user did not name may not tell particles apart: each rank may have numbered
    // its own from 0.
    const auto ids = FindIds(step_.arrays, options_.id_array);
    if (ids && (!options_.id_array.empty() || AreDistinct(job_, step_.arrays, *ids, blocks)))
      step_.id_array = *ids;
  }
  const Aggregation plan =
      PlanAggregation(job_, *mine, options_.aggregation, RandomAt(step_.seed, kMaxParticleFiles));
  ParticleExchange exchange(job_, *mine, plan);
  const uint32_t first_file = std::exchange(file_count_, file_count_ + exchange.FileCount());
  if (file_count_ > kMaxParticleFiles) {
    throw Error("One step of ", Quoted(path_), " would have over ", kMaxParticleFiles,
                " files. Raise TargetFileSize or PartitionFactor.");
  }

  DataFileWriter writer(job_, step_, time_);
  ParticleStep written{step_.arrays};
  std::vector<uint32_t> numbers;
  for (size_t round = 0; round < exchange.RoundCount(); ++round) {
    job_.SetProgress(static_cast<double>(round) / static_cast<double>(exchange.RoundCount()));
    const ParticleExchange::Received received = exchange.Run(round);
    job_.Together([&] {
      if (received.particles.count == 0) return;
      numbers.push_back(first_file + received.file);
      WritableFile& out = store_.CreateBulkFile(number_, numbers.back());
      const uint64_t seed = RandomAt(step_.seed, numbers.back());
      written.files.push_back(writer.Write(received.particles, seed, out));
    });
  }

  Bytes report;
  AppendSequence(report, numbers);
  Append(report, AsBytes(EncodeParticleStep(written)));
  const std::vector<Bytes> reports = Gather(job_.ranks(), std::move(report));
  job_.Together([&] {
    if (job_.ranks().rank() != 0) return;
    step_.files.resize(file_count_);
    for (const Bytes& theirs : reports) {
      ByteReader reader(theirs);
      numbers = reader.Vector<uint32_t>();
      const ParticleStep part = DecodeParticleStep(AsText(reader.rest()), path_);
      for (size_t at = 0; at < numbers.size(); ++at) step_.files[numbers[at]] = part.files[at];
    }
  });
}

void ParticleWriter::EndStep() {
  job_.Together([&] { store_.SetStepMetadata(number_, EncodeParticleStep(step_), file_count_); });
}

void ParticleWriter::Commit() { store_.Commit(job_, EncodeParticleSeries(series_)); }

}  // namespace sluice
