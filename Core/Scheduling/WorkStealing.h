// An idle rank steals waiting particles from a busy one, the victim, takes them across the interval
// and returns them. A victim that runs out of work first recalls some of them.
#pragma once

#include <random>
#include <set>

#include "Core/Base/Hash.h"
#include "Core/Kernel/Particle.h"
#include "Core/Kernel/Physics/Body.h"
#include "Core/Parallel/Job.h"

namespace sluice {

struct StolenWork {
  int victim = 0;
  int64_t victims_particles = 0;  // How many the victim has in all.
  std::vector<int64_t> numbers;   // The particles' places among those.
  std::vector<Particle> particles;
  std::vector<Body> bodies;  // If they have any.
};

// Spaces out tries that keep failing, so that their number goes as the logarithm of the wait.
class Backoff {
 public:
  explicit Backoff(double least_seconds) : least_seconds_(least_seconds) {}

  [[nodiscard]] bool IsDue() const { return !waited_ || waited_->Seconds() >= next_seconds_; }
  void NoteFailure() {
    if (!waited_) waited_.emplace();
    next_seconds_ = least_seconds_ + 1.5 * waited_->Seconds();
  }
  void Reset() { waited_.reset(); }

 private:
  double least_seconds_;
  double next_seconds_ = 0;
  std::optional<Stopwatch> waited_;
};

// A particle's steps depend on nothing but itself, so it does not matter who takes them. For the
// pipeline's thread, inside Job::Together.
class WorkStealing {
 public:
  // While it lives, particles can be taken out of a sweep: for a thief, or, if the sweep is of
  // stolen ones, to be returned early.
  class Surplus {
   public:
    // Takes up to that many waiting particles out of the sweep.
    using Withdraw = std::function<std::vector<int64_t>(int64_t most)>;

    Surplus(WorkStealing& stealing, Withdraw withdraw) : stealing_(stealing) {
      stealing.withdraw_ = std::move(withdraw);
    }
    Surplus(const Surplus&) = delete;
    Surplus& operator=(const Surplus&) = delete;
    ~Surplus() { stealing_.withdraw_ = {}; }

   private:
    WorkStealing& stealing_;
  };

  // While it lives, other ranks may steal from `particles`, and what they return goes there.
  class Offer {
   public:
    Offer(WorkStealing& stealing, std::span<Particle> particles, std::span<Body> bodies);
    Offer(const Offer&) = delete;
    Offer& operator=(const Offer&) = delete;
    ~Offer() { stealing_.offer_ = nullptr; }

    [[nodiscard]] bool AreAllBack() const { return thieves_.empty(); }
    // Asks now and then for particles back, and returns those that have come with work left.
    std::vector<int64_t> Recall();

   private:
    friend class WorkStealing;
    WorkStealing& stealing_;
    std::span<Particle> particles_;
    std::span<Body> bodies_;
    std::set<int> thieves_;
    std::vector<int64_t> unfinished_;
    Backoff recalling_{1e-3};
  };

  explicit WorkStealing(Job& job) : job_(job), random_(Mix(job.ranks().rank() + 1)) {}

  // Answers other ranks, and takes particles back.
  void Serve();

  // Call it before each interval.
  void Begin() { asking_.Reset(); }
  // If it is time to, asks its last victim for work, or else a random one. Null if it gets none.
  // Work that it gets must be passed to Return once it is done.
  StolenWork* Steal();
  void Return();
  // How many particles it has taken across an interval for other ranks.
  [[nodiscard]] int64_t stolen_particles() const { return stolen_particles_; }

 private:
  void TakeReturnedWork();
  [[nodiscard]] Bytes AnswerThief(int thief);
  std::optional<StolenWork> Ask(int victim);
  // Sends home the stolen particles at these places.
  void SendBack(std::span<const int64_t> places, bool is_last);

  Job& job_;
  Surplus::Withdraw withdraw_;
  Offer* offer_ = nullptr;

  std::minstd_rand random_;
  std::optional<int> last_victim_;  // If it gave some.
  Backoff asking_{2e-4};
  std::optional<StolenWork> work_;
  std::vector<bool> is_returned_;
  int64_t stolen_particles_ = 0;
};

}  // namespace sluice
