#include "Core/Scheduling/WorkStealing.h"

#include <cassert>

namespace sluice {
namespace {

constexpr int64_t kMostStolenAtOnce = 1 << 16;

}  // namespace

WorkStealing::Offer::Offer(WorkStealing& stealing, std::span<Particle> particles,
                           std::span<Body> bodies)
    : stealing_(stealing), particles_(particles), bodies_(bodies) {
  assert(stealing_.offer_ == nullptr);
  stealing_.offer_ = this;
}

std::vector<int64_t> WorkStealing::Offer::Recall() {
  if (!unfinished_.empty()) {
    recalling_.Reset();
  } else if (recalling_.IsDue()) {
    for (const int thief : thieves_) stealing_.job_.ranks().Send(thief, Tag::kRecall, {});
    recalling_.NoteFailure();
  }
  return std::exchange(unfinished_, {});
}

void WorkStealing::Serve() {
  Communicator& ranks = job_.ranks();
  TakeReturnedWork();
  while (const auto request = ranks.TryReceive(Tag::kStealRequest)) {
    ranks.Send(request->sender, Tag::kStolenWork, AnswerThief(request->sender));
  }
  bool is_recalled = false;
  while (const auto recall = ranks.TryReceive(Tag::kRecall)) {
    is_recalled = is_recalled || (work_ && work_->victim == recall->sender);
  }
  if (is_recalled && withdraw_) SendBack(withdraw_(kMostStolenAtOnce), false);
}

void WorkStealing::TakeReturnedWork() {
  while (const auto returned = job_.ranks().TryReceive(Tag::kReturnedWork)) {
    if (offer_ == nullptr) continue;  // The sweep has failed.
    ByteReader reader(returned->bytes);
    const bool is_last = reader.Value<bool>();
    while (!reader.rest().empty()) {
      const auto number = reader.Value<int64_t>();
      offer_->particles_[number] = reader.Value<Particle>();
      if (!offer_->bodies_.empty()) offer_->bodies_[number] = reader.Value<Body>();
      if (!is_last) offer_->unfinished_.push_back(number);
    }
    if (is_last) offer_->thieves_.erase(returned->sender);
  }
}

// An empty answer is a refusal.
Bytes WorkStealing::AnswerThief(int thief) {
  Bytes answer;
  if (offer_ == nullptr || !withdraw_ || offer_->thieves_.contains(thief)) return answer;
  const std::vector<int64_t> numbers = withdraw_(kMostStolenAtOnce);
  if (numbers.empty()) return answer;
  offer_->thieves_.insert(thief);
  AppendValue(answer, int64_t{std::ssize(offer_->particles_)});
  AppendSequence(answer, numbers);
  for (const int64_t number : numbers) AppendValue(answer, offer_->particles_[number]);
  if (offer_->bodies_.empty()) return answer;
  for (const int64_t number : numbers) AppendValue(answer, offer_->bodies_[number]);
  return answer;
}

StolenWork* WorkStealing::Steal() {
  const Communicator& ranks = job_.ranks();
  if (!asking_.IsDue()) return nullptr;
  const auto other =
      static_cast<int>((ranks.rank() + 1 + random_() % (ranks.size() - 1)) % ranks.size());
  work_ = Ask(std::exchange(last_victim_, {}).value_or(other));
  if (!work_) {
    asking_.NoteFailure();
    return nullptr;
  }
  asking_.Reset();
  last_victim_ = work_->victim;
  is_returned_.assign(work_->particles.size(), false);
  return &*work_;
}

void WorkStealing::Return() {
  assert(work_);
  std::vector<int64_t> rest;
  for (int64_t at = 0; at < std::ssize(is_returned_); ++at) {
    if (!is_returned_[at]) rest.push_back(at);
  }
  stolen_particles_ += std::ssize(rest);
  SendBack(rest, true);
  work_.reset();
}

// Every rank answers until all have finished, so this ends even in a job that has failed.
std::optional<StolenWork> WorkStealing::Ask(int victim) {
  job_.ranks().Send(victim, Tag::kStealRequest, {});
  std::optional<Message> answer;
  for (const Stopwatch waited; !(answer = job_.ranks().TryReceive(Tag::kStolenWork));)
    job_.Idle(waited);
  if (answer->bytes.empty()) return std::nullopt;
  ByteReader reader(answer->bytes);
  StolenWork work{victim, reader.Value<int64_t>(), reader.Vector<int64_t>(), {}, {}};
  work.particles = ToVector<Particle>(reader.Take(work.numbers.size(), sizeof(Particle)));
  work.bodies = ToVector<Body>(reader.rest());
  return work;
}

void WorkStealing::SendBack(std::span<const int64_t> places, bool is_last) {
  if (places.empty() && !is_last) return;
  Bytes returned;
  AppendValue(returned, is_last);
  for (const int64_t at : places) {
    AppendValue(returned, work_->numbers[at]);
    AppendValue(returned, work_->particles[at]);
    if (!work_->bodies.empty()) AppendValue(returned, work_->bodies[at]);
    is_returned_[at] = true;
  }
  job_.ranks().Send(work_->victim, Tag::kReturnedWork, std::move(returned));
}

}  // namespace sluice
