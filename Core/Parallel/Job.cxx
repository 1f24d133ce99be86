#include "Core/Parallel/Job.h"

#include <algorithm>
#include <atomic>
#include <chrono>
#include <new>
#include <thread>

namespace sluice {
namespace {

constexpr double kReportIntervalSeconds = 0.05;
// A rank waits this long before it calls `help`, since the others may be about to finish too.
constexpr double kSecondsBeforeHelping = 2e-4;

// An outcome is empty for success, or one of these letters and then the message.
constexpr char kAborted = 'A';
constexpr char kFailed = 'F';

std::string Attempt(const std::function<void()>& work) {
  try {
    work();
    return {};
  } catch (const Aborted&) {
    return {kAborted};
  } catch (...) {
    return kFailed + DescribeCurrentException();
  }
}

}  // namespace

Job::Job(std::unique_ptr<Communicator> ranks, int threads, JobObserver observer)
    : ranks_(std::move(ranks)),
      team_([&] {
        const int cores = CoresOfThisRank(*ranks_);
        return threads > 0 ? threads : cores;
      }()),
      observer_(std::move(observer)) {}

void Job::Together(const std::function<void()>& work, const std::function<void()>& serve,
                   const std::function<void()>& help) {
  serve_ = serve;
  std::string outcome = AttemptOrAlarm(work);
  // Helping sends messages, so a second barrier must see them all received.
  if (help && ranks_->size() > 1) {
    WaitForAllRanks([&] {
      if (outcome.empty() && !alarmed_) outcome = AttemptOrAlarm(help);
    });
  }
  WaitForAllRanks({});
  serve_ = {};

  if (alarmed_ && outcome.empty()) outcome = {kAborted};
  const ByteView mine = AsBytes(outcome);
  const Bytes worst = Reduce(*ranks_, {mine.begin(), mine.end()}, [](Bytes lower, Bytes higher) {
    const bool stands = higher.empty() || (!lower.empty() && AsText(lower)[0] == kFailed);
    return std::move(stands ? lower : higher);
  });
  if (worst.empty()) return;
  FinishAlarm();
  if (AsText(worst)[0] == kFailed) throw Error(AsText(worst).substr(1));
  throw Aborted();
}

std::string Job::AttemptOrAlarm(const std::function<void()>& work) {
  std::string outcome = Attempt(work);
  if (!outcome.empty()) Alarm();
  return outcome;
}

void Job::Alarm() {
  if (std::exchange(alarmed_, true)) return;
  for (const int peer : Neighbours()) ranks_->Signal(peer, Tag::kAlarm);
}

std::vector<int> Job::Neighbours() const {
  const int rank = ranks_->rank();
  std::vector<int> peers;
  if (rank > 0) peers.push_back((rank - 1) / 2);
  for (const int child : {2 * rank + 1, 2 * rank + 2}) {
    if (child < ranks_->size()) peers.push_back(child);
  }
  return peers;
}

void Job::HearAlarms() {
  for (; ranks_->TryReceive(Tag::kAlarm); ++alarms_heard_) Alarm();
}

// No rank may raise the next alarm before all have heard the last of this one.
void Job::FinishAlarm() {
  Alarm();
  for (const Stopwatch waited; alarms_heard_ < Neighbours().size(); Idle(waited)) HearAlarms();
  alarmed_ = false;
  alarms_heard_ = 0;
  AnyRank(*ranks_, false);
}

void Job::WaitForAllRanks(const std::function<void()>& meanwhile) {
  for (const Stopwatch waited; !ranks_->AllArrived(); Idle(waited)) {
    HearAlarms();
    if (meanwhile && waited.Seconds() > kSecondsBeforeHelping) meanwhile();
  }
}

void Job::Idle(const Stopwatch& waited) const {
  Serve();
  if (waited.Seconds() > 1e-3) std::this_thread::sleep_for(std::chrono::microseconds(50));
}

void Job::Poll() {
  Serve();
  HearAlarms();
  if (alarmed_) throw Aborted();
  if (!observer_.progress || clock_.Seconds() < next_report_seconds_) return;
  next_report_seconds_ = clock_.Seconds() + kReportIntervalSeconds;
  reported_ = std::clamp(stage_from_ + stage_fraction_ * (stage_to_ - stage_from_), reported_, 1.0);
  if (!observer_.progress(reported_)) throw Aborted();
}

void Job::Serve() const {
  if (serve_) serve_();
}

void Job::BeginStage(double from, double to) {
  stage_from_ = from;
  stage_to_ = to;
  stage_fraction_ = 0;
}

void Job::ForEach(int64_t count, const std::function<void(int64_t)>& work, ThreadTeam* team) {
  std::atomic<int64_t> done = 0;
  const auto counted = [&](int64_t item) {
    work(item);
    ++done;
  };
  (team != nullptr ? *team : team_).ForEach(count, counted, [&] {
    SetProgress(static_cast<double>(done) / static_cast<double>(count));
    Poll();
  });
}

void Job::Warn(const std::string& message) const {
  if (observer_.warning && ranks_->rank() == 0) observer_.warning(message);
}

std::string DescribeCurrentException() {
  try {
    throw;
  } catch (const std::bad_alloc&) {
    return "Out of memory. Lower MemoryBudget, ask for less output, or use more nodes.";
  } catch (const std::exception& failure) {
    return failure.what();
  } catch (...) {
    return "Unknown failure.";
  }
}

}  // namespace sluice
