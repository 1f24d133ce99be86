// What writing blocklets and writing patches share: the store, the schema and each step's facts.
#pragma once

#include <atomic>
#include <mutex>

#include "Core/Sources/Blocklets/SeriesSchema.h"
#include "Core/Sources/Blocklets/StoredRanges.h"
#include "Core/Sources/GridSurvey.h"

namespace sluice {

class FieldSeries {
 public:
  // Collective.
  FieldSeries(Job& job, FileSystem& files, const StorePaths& named, const WriteIntent& intent,
              const Index3& blocklet_cells);

  [[nodiscard]] const std::string& path() const { return path_; }
  [[nodiscard]] StoreWriter& store() { return store_; }

  // The times of the data set that is appended to, or null. Call it before the first step.
  [[nodiscard]] const std::vector<double>* BaseTimes() const {
    return store_.base() != nullptr ? &catalog().times : nullptr;
  }

  // These two are valid only when appending, or after the first BeginStep.
  [[nodiscard]] const Schema& schema() const { return series_.schema(); }
  [[nodiscard]] const Catalog& catalog() const { return schema().catalog; }

  // Inside Job::Together. Throws Error for a step that does not fit those before it.
  // `group_size` is for the pages that Inspect will be given.
  void BeginStep(const StepDescription& step, const Tolerances& tolerances,
                 RangeWriter::GroupSize group_size);

  // Collective, for structured grids. A zone that has not moved since the step before shares that
  // step's points.
  void PlaceZones(const GridSurvey& survey, Compression compression);
  // Whether the step must store values of the array in that zone. Here and in Inspect, `array` is
  // an index into the step's own arrays.
  [[nodiscard]] bool Needs(uint32_t zone, uint32_t array) const;
  [[nodiscard]] const std::vector<ZoneOutline>& earlier_outlines() const {
    return earlier_outlines_;
  }

  [[nodiscard]] uint32_t step() const { return step_; }
  [[nodiscard]] const MissingValues& missing() const { return missing_; }

  // Its arrays are in the step's order, with the store's numbers.
  [[nodiscard]] StepSchema& contents() { return contents_; }
  [[nodiscard]] const StepSchema& contents() const { return contents_; }

  // Thread-safe. Gathers ranges and looks for missing values. Together the ranks must pass it every
  // page or patch of the step's arrays, once.
  void Inspect(uint32_t zone, uint32_t array, uint64_t page, ByteView tuples);
  // Inside Job::Together. Stores the ranges that Inspect has gathered, if many are waiting. Call it
  // now and then, while no thread is in Inspect.
  void FileRanges() { page_ranges_->FlushWholeGroups(); }

  // All three are collective. `more` is an encoded message to append to the usual metadata, so its
  // field numbers must differ.
  void EndStep(const std::string& more = {}, uint32_t bulk_files = 0);
  void Checkpoint(const std::string& more = {}) {
    store_.Checkpoint(job_, EncodeSchema(schema()) + more);
  }
  void Commit(const std::string& more = {});

 private:
  [[nodiscard]] StepSchema BaseStep(uint32_t step) const;

  Job& job_;
  std::string path_;
  StoreWriter store_;
  SeriesSchema series_;
  MissingValues missing_;
  uint32_t step_ = 0;
  StepSchema contents_;
  std::vector<ZoneOutline> earlier_outlines_;
  std::optional<RangeWriter> page_ranges_;
  std::vector<std::atomic<bool>> may_lack_values_;  // For each of the step's arrays.
  std::mutex ranges_mutex_;                         // Guards the ranges in `contents_`.
};

}  // namespace sluice
