#include "Core/Trajectories/Trajectories.h"

#include <numeric>

namespace sluice {
namespace {

constexpr int64_t kValuesPerChunk = 1 << 17;
constexpr double kMostValues = 0x1p40;

class RowWriter {
 public:
  RowWriter(const std::string& path, const TrajectorySet& set, std::vector<int64_t> ids,
            int64_t observations)
      : set_(set),
        ids_(std::move(ids)),
        observations_(observations),
        rows_per_chunk_(std::max<int64_t>(kValuesPerChunk / observations, 1)) {
    using enum TrajectoryVariable::Shape;
    if (static_cast<double>(ids_.size()) * static_cast<double>(observations) > kMostValues)
      throw Error("Raise RecordInterval: ", Quoted(path), " would have ", ids_.size(), " rows of ",
                  observations, " values, and the limit is 2^40 in all.");
    TrajectoryFile::Layout layout{std::ssize(ids_), observations, rows_per_chunk_, set.variables,
                                  set.attributes};
    layout.variables.push_back({"trajectory",
                                ScalarType::kInt64,
                                kTrajectory,
                                {{"cf_role", "trajectory_id"}, {"long_name", "ParticleId"}}});
    layout.variables.push_back(
        {"obs", ScalarType::kInt64, kObservation, {{"long_name", "number of the observation"}}});
    file_ = TrajectoryFile::Create(path, layout);
    std::vector<int64_t> numbers(observations);
    std::iota(numbers.begin(), numbers.end(), 0);
    file_->Put(set.variables.size(), 0, std::as_bytes(std::span(ids_)));
    file_->Put(set.variables.size() + 1, 0, std::as_bytes(std::span(numbers)));
  }

  // The last id of each round.
  [[nodiscard]] std::vector<int64_t> Rounds() const {
    std::vector<int64_t> ends;
    for (int64_t row = 0; row < std::ssize(ids_); row += rows_per_chunk_)
      ends.push_back(ids_[std::min(row + rows_per_chunk_, std::ssize(ids_)) - 1]);
    return ends;
  }

  void Write(int64_t round, const std::vector<Bytes>& parcels) {
    const int64_t first = round * rows_per_chunk_;
    const auto ids =
        std::span(ids_).subspan(first, std::min(rows_per_chunk_, std::ssize(ids_) - first));
    std::vector<Bytes> blocks;
    for (const TrajectoryVariable& variable : set_.variables)
      blocks.push_back(EmptyBlock(variable, ids.size()));
    std::vector<int64_t> grades(ids.size(), -1);
    for (const Bytes& parcel : parcels) {
      for (ByteReader records(parcel); !records.rest().empty();) {
        const auto particle = records.Value<TrajectoryPart::Particle>();
        const size_t row = std::ranges::lower_bound(ids, particle.id) - ids.begin();
        const bool is_best = particle.grade > grades[row];
        grades[row] = std::max(grades[row], particle.grade);
        for (size_t at = 0; at < blocks.size(); ++at) {
          const ByteView values = records.Take(records.Value<uint64_t>());
          if (is_best || set_.variables[at].shape != TrajectoryVariable::Shape::kBoth)
            std::ranges::copy(values, blocks[at].data() + row * (blocks[at].size() / ids.size()));
        }
      }
    }
    for (size_t at = 0; at < blocks.size(); ++at)
      file_->Put(at, first,
                 set_.variables[at].type ? blocks[at] : TextsOf(at, blocks[set_.text_index]));
  }

  void Commit() { file_->Commit(); }

 private:
  [[nodiscard]] Bytes EmptyBlock(const TrajectoryVariable& variable, size_t rows) const {
    if (!variable.type) return {};
    const size_t count =
        rows * (variable.shape == TrajectoryVariable::Shape::kBoth ? observations_ : 1);
    Bytes block(count * SizeOf(*variable.type));
    if (variable.type == ScalarType::kFloat32)
      std::fill_n(reinterpret_cast<float*>(block.data()), count,
                  std::numeric_limits<float>::quiet_NaN());
    if (variable.type == ScalarType::kFloat64)
      std::fill_n(reinterpret_cast<double*>(block.data()), count, kNaN);
    return block;
  }

  [[nodiscard]] Bytes TextsOf(size_t variable, const Bytes& indices) const {
    const std::vector<std::string>& texts = set_.texts.at(variable);
    Bytes pointers;
    for (const uint64_t index : ToVector<uint64_t>(indices))
      AppendValue(pointers, index < texts.size() ? texts[index].c_str() : "");
    return pointers;
  }

  const TrajectorySet& set_;
  std::vector<int64_t> ids_;
  int64_t observations_;
  int64_t rows_per_chunk_;
  std::unique_ptr<TrajectoryFile> file_;
};

}  // namespace

void WriteTrajectories(Job& job, const std::string& path, const TrajectorySet& set,
                       const TrajectoryPart& mine) {
  Bytes listed;
  Append(listed, std::as_bytes(std::span(mine.particles)));
  const std::vector<Bytes> all = Gather(job.ranks(), std::move(listed));
  std::optional<RowWriter> writer;
  Bytes rounds;
  job.Together([&] {
    if (job.ranks().rank() != 0) return;
    std::vector<int64_t> ids;
    int64_t observations = 1;
    for (const Bytes& theirs : all) {
      for (const auto& particle : ToVector<TrajectoryPart::Particle>(theirs)) {
        ids.push_back(particle.id);
        observations = std::max(observations, particle.observations);
      }
    }
    std::ranges::sort(ids);
    ids.erase(std::unique(ids.begin(), ids.end()), ids.end());
    for (const int64_t last : writer.emplace(path, set, std::move(ids), observations).Rounds())
      AppendValue(rounds, last);
  });
  const auto ends = ToVector<int64_t>(job.ranks().Broadcast(std::move(rounds)));
  size_t next = 0;
  for (size_t round = 0; round < ends.size(); ++round) {
    Bytes parcel;
    job.Together([&] {
      job.BeginStage(static_cast<double>(round) / static_cast<double>(ends.size()),
                     static_cast<double>(round + 1) / static_cast<double>(ends.size()));
      job.Poll();
      for (Bytes values; next < mine.particles.size() && mine.particles[next].id <= ends[round];
           ++next) {
        AppendValue(parcel, mine.particles[next]);
        for (size_t variable = 0; variable < set.variables.size(); ++variable) {
          values.clear();
          if (set.variables[variable].type) mine.append(next, variable, values);
          AppendSequence(parcel, values);
        }
      }
    });
    const std::vector<Bytes> parcels = Gather(job.ranks(), std::move(parcel));
    job.Together([&] {
      if (writer) writer->Write(static_cast<int64_t>(round), parcels);
    });
  }
  job.Together([&] {
    if (writer) writer->Commit();
  });
}

}  // namespace sluice
