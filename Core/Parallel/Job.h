// One piece of work shared by all ranks: its threads, its progress, and how it fails.
#pragma once

#include <functional>
#include <memory>
#include <string>

#include "Core/Base/Stopwatch.h"
#include "Core/Base/ThreadTeam.h"
#include "Core/Parallel/Collectives.h"

namespace sluice {

// How a job speaks to its user. Both are called on the pipeline's thread, and may be empty.
struct JobObserver {
  std::function<bool(double fraction)> progress;  // Returns false to abort.
  std::function<void(const std::string&)> warning;
};

// Only the pipeline's thread may use a job.
//
// Code that can throw on some ranks only must run inside Together, or the others would wait for
// ever in their next collective call.
class Job {
 public:
  // Collective. `threads` of 0 takes the cores this rank may use.
  explicit Job(std::unique_ptr<Communicator> ranks, int threads = 0, JobObserver observer = {});

  [[nodiscard]] Communicator& ranks() const { return *ranks_; }
  [[nodiscard]] ThreadTeam& team() { return team_; }

  // Collective. Runs `work`, which makes no collective call. If it throws on any rank, the others
  // are told to stop, and then all throw: the lowest rank's Error, or else Aborted.
  // `serve` answers other ranks' requests. It runs on every Poll and until all ranks are done. It
  // must not throw, or the other ranks may wait for ever.
  // `help`, which all ranks or none must give, is called over and over on a rank that has done its
  // own work, until all have. It fails as `work` does.
  void Together(const std::function<void()>& work, const std::function<void()>& serve = {},
                const std::function<void()>& help = {});

  // Long work inside Together calls this often. Throws Aborted when the job should stop.
  void Poll();
  // Tells the other ranks to stop. Call it from work that is about to throw, but must first wait
  // for them.
  void Alarm();
  // Answers other ranks, and never throws Aborted.
  void Serve() const;
  // Calls Serve once. After a long wait it also sleeps, to free its core for the ranks that share
  // it.
  void Idle(const Stopwatch& waited) const;

  // Starts a stage that covers this range of the job's progress. SetProgress then takes 0 to 1
  // within the stage.
  void BeginStage(double from, double to);
  void SetProgress(double fraction) { stage_fraction_ = fraction; }
  // As ThreadTeam::ForEach, on `team` or the job's own. It polls, and the items make up the stage.
  void ForEach(int64_t count, const std::function<void(int64_t)>& work, ThreadTeam* team = nullptr);

  // Shown by rank 0 alone.
  void Warn(const std::string& message) const;

 private:
  // Runs `work` and returns its outcome. If it fails, the other ranks are alarmed.
  std::string AttemptOrAlarm(const std::function<void()>& work);
  void WaitForAllRanks(const std::function<void()>& meanwhile);
  // An alarm spreads over a binary tree of the ranks: each rank tells its neighbours once.
  [[nodiscard]] std::vector<int> Neighbours() const;
  void HearAlarms();
  // Collective, after a failure. Leaves no alarm on its way.
  void FinishAlarm();

  std::unique_ptr<Communicator> ranks_;
  ThreadTeam team_;
  JobObserver observer_;
  std::function<void()> serve_;
  bool alarmed_ = false;
  size_t alarms_heard_ = 0;
  double stage_from_ = 0;
  double stage_to_ = 1;
  double stage_fraction_ = 0;
  double reported_ = 0;
  double next_report_seconds_ = 0;
  Stopwatch clock_;
};

// The message to show for the exception being handled.
std::string DescribeCurrentException();

}  // namespace sluice
