#include "Testing/Support/SimulatedRanks.h"

#include <atomic>
#include <condition_variable>
#include <ctime>
#include <deque>
#include <map>
#include <mutex>
#include <thread>

#include "Core/Parallel/Collectives.h"

namespace sluice {
namespace {

constexpr int kRanksOfHost = 16;
constexpr int kAnySender = -1;

struct Letter {
  Message message;
  bool is_awaited = false;  // By its sender's barrier.
};

// What one rank has of one communicator.
struct Mailbox {
  std::mutex mutex;
  std::condition_variable woken;
  bool has_news = false;
  std::map<std::pair<int, int>, std::deque<Letter>> letters;  // By tag, and for Take by sender.
  std::atomic<int64_t> unreceived = 0;

  void Wake() {
    {
      const std::lock_guard lock(mutex);
      has_news = true;
    }
    woken.notify_one();
  }
};

struct Counts {
  std::atomic<int64_t> messages = 0;
  std::atomic<int64_t> bytes = 0;
};

struct Network {
  Network(int size, std::deque<Counts>& of_ranks) : boxes(size), counts(of_ranks) {}

  std::deque<Mailbox> boxes;
  std::deque<Counts>& counts;
  std::atomic<int64_t> arrivals = 0;
  std::mutex mutex;
  std::deque<std::shared_ptr<Network>> duplicates;
};

class SimulatedRank final : public Communicator {
 public:
  SimulatedRank(std::shared_ptr<Network> network, int rank)
      : network_(std::move(network)), rank_(rank), box_(network_->boxes[rank]) {}

  [[nodiscard]] int rank() const override { return rank_; }
  [[nodiscard]] int size() const override { return static_cast<int>(network_->boxes.size()); }
  [[nodiscard]] uint64_t Host() const override { return rank_ / kRanksOfHost; }

  std::unique_ptr<Communicator> Duplicate() override {
    const std::lock_guard lock(network_->mutex);
    if (duplicates_ == network_->duplicates.size())
      network_->duplicates.push_back(std::make_shared<Network>(size(), network_->counts));
    return std::make_unique<SimulatedRank>(network_->duplicates[duplicates_++], rank_);
  }

  std::vector<Bytes> AllGather(ByteView mine) override {
    Bytes joined;
    AppendSequence(joined, mine);
    joined = Reduce(*this, std::move(joined), [](Bytes lower, const Bytes& higher) {
      Append(lower, higher);
      return lower;
    });
    std::vector<Bytes> all;
    for (ByteReader reader(joined); !reader.rest().empty();)
      all.push_back(reader.Vector<std::byte>());
    return all;
  }

  Bytes Broadcast(Bytes bytes) override {
    return FirstOverRanks(*this, rank_ == 0 ? ByteView(bytes) : ByteView());
  }

  void Transfer(std::span<const Parcel> sends, std::span<const Parcel> receives) override {
    for (const Parcel& parcel : sends) Pass(parcel.peer, parcel.bytes);
    for (const Parcel& parcel : receives)
      std::ranges::copy(Take(parcel.peer), parcel.bytes.begin());
  }

  void Pass(int peer, ByteView bytes) override {
    Post(peer, {-1, rank_}, {{rank_, {bytes.begin(), bytes.end()}}});
  }

  Bytes Take(int peer) override {
    for (;; Doze()) {
      if (auto message = Collect({-1, peer})) return std::move(message->bytes);
    }
  }

  void Send(int receiver, Tag tag, Bytes bytes) override {
    ++box_.unreceived;
    Post(receiver, {static_cast<int>(tag), kAnySender}, {{rank_, std::move(bytes)}, true});
  }

  void Signal(int receiver, Tag tag) override {
    Post(receiver, {static_cast<int>(tag), kAnySender}, {{rank_, {}}});
  }

  std::optional<Message> TryReceive(Tag tag) override {
    auto message = Collect({static_cast<int>(tag), kAnySender});
    if (!message && (tag == Tag::kStolenWork || (tag == Tag::kAlarm && IsSpinning()))) Doze();
    return message;
  }

  bool AllArrived() override {
    if (!has_arrived_ && box_.unreceived == 0) {
      has_arrived_ = true;
      ++barriers_;
      network_->counts[rank_].messages += int64_t{2} * std::bit_width(size() - 1U);
      if (++network_->arrivals == barriers_ * size()) {
        for (Mailbox& box : network_->boxes) box.Wake();
      }
    }
    idle_polls_ = 0;
    if (has_arrived_ && network_->arrivals >= barriers_ * size() && box_.unreceived == 0)
      return std::exchange(has_arrived_, false);
    Doze();
    return false;
  }

 private:
  void Post(int receiver, std::pair<int, int> slot, Letter letter) {
    for (const int rank : {rank_, receiver}) {
      ++network_->counts[rank].messages;
      network_->counts[rank].bytes += std::ssize(letter.message.bytes);
    }
    Mailbox& box = network_->boxes[receiver];
    {
      const std::lock_guard lock(box.mutex);
      box.letters[slot].push_back(std::move(letter));
    }
    box.Wake();
  }

  std::optional<Message> Collect(std::pair<int, int> slot) {
    std::unique_lock lock(box_.mutex);
    const auto queue = box_.letters.find(slot);
    if (queue == box_.letters.end()) return std::nullopt;
    Letter letter = std::move(queue->second.front());
    queue->second.pop_front();
    if (queue->second.empty()) box_.letters.erase(queue);
    lock.unlock();
    Mailbox& sender = network_->boxes[letter.message.sender];
    if (letter.is_awaited && --sender.unreceived == 0) sender.Wake();
    return std::move(letter.message);
  }

  // Whether it has polled several times in a row with next to no work between.
  bool IsSpinning() {
    timespec now{};
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    const int64_t nanoseconds = now.tv_sec * 1'000'000'000 + now.tv_nsec;
    idle_polls_ = nanoseconds - std::exchange(polled_, nanoseconds) < 150'000 ? idle_polls_ + 1 : 0;
    return idle_polls_ > 4;
  }

  // Real ranks spin as they wait. So many threads would leave no time to those that work.
  void Doze() {
    std::unique_lock lock(box_.mutex);
    box_.woken.wait_for(lock, std::chrono::microseconds(100 * size()),
                        [&] { return box_.has_news; });
    box_.has_news = false;
  }

  std::shared_ptr<Network> network_;
  int rank_;
  Mailbox& box_;
  size_t duplicates_ = 0;
  int64_t barriers_ = 0;
  int64_t polled_ = 0;
  int idle_polls_ = 0;
  bool has_arrived_ = false;
};

}  // namespace

std::vector<Traffic> SimulateRanks(int count,
                                   const std::function<void(std::unique_ptr<Communicator>)>& work) {
  std::deque<Counts> counts(count);
  const auto network = std::make_shared<Network>(count, counts);
  std::vector<std::jthread> threads;
  threads.reserve(count);
  for (int rank = 0; rank < count; ++rank)
    threads.emplace_back([&, rank] { work(std::make_unique<SimulatedRank>(network, rank)); });
  threads.clear();
  std::vector<Traffic> traffic;
  traffic.reserve(count);
  for (const Counts& of_rank : counts) traffic.push_back({of_rank.messages, of_rank.bytes});
  return traffic;
}

}  // namespace sluice
