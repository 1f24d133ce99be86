// What writing blocklets and writing patches share: the store, the schema and each step's facts.
#pragma once

#include <atomic>
#include <mutex>

#include "Core/Sources/Blocklets/SeriesSchema.h"
#include "Core/Store/StoreWriter.h"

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
  void BeginStep(const StepDescription& step);

  [[nodiscard]] uint32_t step() const { return step_; }
  [[nodiscard]] const MissingValues& missing() const { return missing_; }

  // Its arrays are in the step's order, with the store's numbers.
  [[nodiscard]] StepSchema& contents() { return contents_; }
  [[nodiscard]] const StepSchema& contents() const { return contents_; }

  [[nodiscard]] StepSchema BaseStep(uint32_t step) const;

  // Thread-safe. Gathers ranges and looks for missing values. Together the ranks must pass it every
  // value of the step's arrays.
  void Inspect(uint32_t array, ByteView tuples);

  // All three are collective. `more` is an encoded message to append to the usual metadata, so its
  // field numbers must differ.
  void EndStep(const std::string& more = {}, uint32_t bulk_files = 0);
  void Checkpoint(const std::string& more = {}) {
    store_.Checkpoint(job_, EncodeSchema(schema()) + more);
  }
  void Commit(const std::string& more = {});

 private:
  void CombineRanges();

  Job& job_;
  std::string path_;
  StoreWriter store_;
  SeriesSchema series_;
  MissingValues missing_;
  uint32_t step_ = 0;
  StepSchema contents_;
  std::vector<std::atomic<bool>> may_lack_values_;  // For each of the step's arrays.
  std::mutex ranges_mutex_;                         // Guards the ranges in `contents_`.
};

}  // namespace sluice
