// Where the input's steps go among those that a data set has already.
#pragma once

#include "Core/ParticleFiles/ParticleWriter.h"
#include "Core/Sources/Blocklets/SeriesSchema.h"
#include "Writers/SeriesPlan.h"
#include "Writers/StatedTimes.h"

namespace sluice {

// Failures throw Error on all ranks.
class StepPlacement {
 public:
  // `base_times` are those of the data set or draft that is added to, or null if there is none.
  StepPlacement(Job& job, const SeriesPlan& plan, const std::vector<double>* base_times);

  // Collective. Gives the step its stored time: with TimeOffset, and in the data set's own units.
  void Place(StepDescription& step);
  void Place(ParticleStepDescription& step) { Place(step.time, step.field_data); }

  // `time` is the stored time of the first step that is written. Throws if that replaces stored
  // steps and the user has not asked for it.
  void CheckReplaced(std::optional<double> time) const;

  [[nodiscard]] bool Resumes() const;
  struct Done {
    uint32_t first = 0;  // Among the stored steps.
    uint32_t count = 0;
  };
  // Collective. Given the `time` at which the input's first step was placed, finds the stored steps
  // that match the input's first times. Throws if other stored steps are in their way.
  [[nodiscard]] Done FindDone(std::optional<double> time) const;
  [[noreturn]] void RefuseResume(std::string_view cause) const;

 private:
  void Place(std::optional<double>& time, std::vector<FieldValue>& field_data);
  [[nodiscard]] std::optional<double> StoredTime(std::optional<double> time) const;

  Job& job_;
  const SeriesPlan& plan_;
  std::optional<std::vector<double>> base_times_;
  std::optional<std::vector<FieldValue>> stored_field_data_;  // Read when it is first needed.
  StatedTimes given_;  // Of the last step placed. Only rank 0 knows these two.
  StatedTimes stored_;
};

}  // namespace sluice
