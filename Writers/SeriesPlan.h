// What one write is to do.
#pragma once

#include "Core/Sources/Blocklets/WriteOptions.h"

namespace sluice {

// Says which part of a step's work follows, from 0 to 1.
using BeginStage = std::function<void(double from, double to)>;

// What an append does about stored steps at or after its first time.
enum class LaterSteps { kRefuse, kReplace, kReplaceAndWarn };

struct SeriesPlan {
  std::string path;
  const StoreKind* kind = nullptr;
  WriteIntent intent;
  std::vector<std::optional<double>> times;  // As they are asked of the input.
  double time_offset = 0;
  LaterSteps later_steps = LaterSteps::kRefuse;
  bool has_draft = false;     // A resumed write goes on from its draft, not from the data set.
  bool has_manifest = false;  // The data set exists.
  Tolerances tolerances;
};

}  // namespace sluice
