// The schema of a data set, as it grows by one step at a time.
#pragma once

#include "Core/Sources/Blocklets/Schema.h"
#include "Core/Sources/Blocklets/WriteOptions.h"

namespace sluice {

struct StepDescription {
  std::vector<Zone> zones;
  std::optional<double> time;
  std::vector<ArrayInfo> arrays;
  Conventions conventions;
  std::vector<FieldValue> field_data;  // Rank 0's is stored.
  Absences absences{};                 // Of a mesh, by the places in `arrays`.
  std::vector<double> spans{};         // For each of `arrays`, if the tolerances need them.

  [[nodiscard]] double ToleranceOf(size_t array, const Tolerances& tolerances) const {
    return tolerances.Of(arrays[array], conventions, spans.empty() ? 0 : spans[array]);
  }
};

class SeriesSchema {
 public:
  // `base` is the schema of the data set at `path`, if steps are to be appended to one.
  SeriesSchema(std::string path, std::optional<Schema> base, const Index3& blocklet_cells)
      : path_(std::move(path)), schema_(std::move(base)), blocklet_cells_(blocklet_cells) {}

  // Valid only when appending, or after the first Add.
  [[nodiscard]] const Schema& schema() const { return *schema_; }

  struct Added {
    uint32_t step = 0;
    uint32_t replaced_steps = 0;   // Of the base, from `step` on.
    std::vector<uint32_t> arrays;  // The schema's number for each of the step's arrays.
  };
  // Throws Error for a step that does not fit those before it.
  Added Add(const StepDescription& step);

  // These two maintain Schema::ranges, each array's ranges over all steps.
  void IncludeRangesOf(const StepSchema& step);
  void ForgetRanges();

 private:
  void Start(const StepDescription& step);
  uint32_t AdoptArray(const ArrayInfo& array, uint32_t step);

  std::string path_;
  std::optional<Schema> schema_;
  Index3 blocklet_cells_;
  bool has_added_ = false;
};

}  // namespace sluice
