// One input of an algorithm under vtkSluiceExecutive, which the algorithm updates itself.
#pragma once

#include <vtkSmartPointer.h>

#include <optional>
#include <string>
#include <vector>

#include "Core/Grid/Box.h"
#include "Core/Parallel/Job.h"

class vtkAlgorithm;
class vtkDataObject;
class vtkInformation;

namespace sluice {

class PagedHandle;

// For one execution. What it reads from the pipeline's information is the same on all ranks.
class Upstream {
 public:
  // `property` names the input in messages. Throws Error if nothing is connected.
  Upstream(Job& job, vtkAlgorithm* consumer, int port, std::string property, int connection = 0);
  Upstream(const Upstream&) = delete;
  Upstream& operator=(const Upstream&) = delete;
  // Puts back the time and extent that others had asked of the input.
  ~Upstream();

  // Collective. The paged source that is attached directly, opened again if its files have changed;
  // or null. Throws Error if that source has failed, or if the input was computed from a preview.
  [[nodiscard]] PagedHandle* FindPagedSource() const;

  // Collective, before the first update. Updates then also fail if the input rests on the stale
  // output of a failed or aborted algorithm, however far upstream.
  void HeedEarlierFailures();

  // Whether it comes from a running simulation, which has only the last of the times that it lists.
  [[nodiscard]] bool IsSimulation() const;
  // Collective. Updates the input, which is then never asked for another time. Returns the one time
  // that it has from then on: that of its data, or else `time`, or else 0.
  double FollowLatest(std::optional<double> time);

  // The input's times. Throws Error unless they ascend.
  [[nodiscard]] std::vector<double> Times() const;
  // Its range of time, if it changes with time and yet lists no steps.
  [[nodiscard]] std::optional<std::array<double, 2>> ContinuousRange() const;
  // The time that was last asked of it.
  [[nodiscard]] std::optional<double> RequestedTime() const { return requested_time_; }

  // In the user's indices. Empty if it has none.
  [[nodiscard]] Box WholeExtent() const;
  // Whether an update for part of the extent gives the same values as one for all of it.
  [[nodiscard]] bool CanStream() const;

  // Collective. Updates this rank's piece, or else `extent`. Throws Error, on all ranks, if that
  // fails on any. The result is valid until the next update.
  vtkDataObject* Update(std::optional<double> time, const std::optional<Box>& extent = {});

  // Collective. If the input held one time's data at first, and holds another's now, updates it
  // again: a filter that takes both it and our output expects the same data as before.
  void RestoreData();
  // Collective. ParaView takes an input to be up to date once its consumer is. So this updates a
  // paged source's own output, if that is cheap.
  void UpdateForDisplay(const PagedHandle& source);

 private:
  [[nodiscard]] std::string TryUpdate(std::optional<double> time, const std::optional<Box>& extent);
  [[nodiscard]] std::optional<double> DataTime() const;
  void RefuseLostPieces();

  Job& job_;
  std::string property_;
  vtkAlgorithm* producer_ = nullptr;
  int producer_port_ = 0;
  vtkInformation* info_ = nullptr;
  std::optional<double> requested_time_;
  std::optional<double> first_data_time_;
  bool heeds_earlier_failures_ = false;
  bool follows_latest_ = false;
  std::optional<double> latest_;
  std::optional<bool> had_piece_;  // Of a structured grid, at the last update.
  bool lacked_a_part_ = false;     // Of its whole extent, on all ranks together.
};

}  // namespace sluice
