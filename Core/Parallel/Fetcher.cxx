#include "Core/Parallel/Fetcher.h"

#include "Core/Base/Hash.h"

namespace sluice {
namespace {

// Each hop clears one digit of the distance from the holder, in this base.
constexpr int kTreeBase = 8;
constexpr size_t kRememberedKeys = 1 << 12;

// A message of requests is a list of tickets, each with a key. A reply is a list of tickets, each
// with a length and that many bytes. This length, with no bytes, means that memory ran out.
constexpr uint64_t kNoRoom = ~uint64_t{0};

void AppendRequest(Bytes& request, uint64_t ticket, ByteView key) {
  AppendValue(request, ticket);
  AppendSequence(request, key);
}

// If `fill` runs out of memory the answer is kNoRoom, since the rank that asked would hang without
// one.
template <class Fill>
void AppendAnswer(Bytes& reply, uint64_t ticket, const Fill& fill) {
  AppendValue(reply, ticket);
  AppendValue(reply, kNoRoom);
  const size_t start = reply.size();
  try {
    fill(reply);
    if (reply.capacity() < reply.size() + sizeof(Caller))
      reply.reserve(reply.size() + sizeof(Caller));
    const uint64_t length = reply.size() - start;
    std::memcpy(&reply[start - sizeof(length)], &length, sizeof(length));
  } catch (const std::bad_alloc&) {
    reply.resize(start);
  }
}

// Calls visit(ticket, its bytes if there was room for them).
template <class Visit>
void ForEachAnswer(ByteView reply, const Visit& visit) {
  for (ByteReader reader(reply); !reader.rest().empty();) {
    const auto [ticket, length] = reader.Value<std::array<uint64_t, 2>>();
    visit(ticket, length == kNoRoom ? std::nullopt : std::optional(reader.Take(length)));
  }
}

}  // namespace

Fetcher::Fetcher(Communicator& ranks, Produce produce)
    : ranks_(ranks), produce_(std::move(produce)) {}

int Fetcher::NextToward(int holder) const {
  const int distance = (rank_ - holder + rank_count_) % rank_count_;
  int stride = 1;
  while (distance / stride % kTreeBase == 0) stride *= kTreeBase;
  return (holder + distance - distance / stride % kTreeBase * stride) % rank_count_;
}

void Fetcher::Fetch(std::span<const Request> wanted,
                    const std::function<void(size_t, ByteView)>& deliver) {
  if (wanted.empty()) return;
  std::map<int, Bytes> requests;
  for (size_t at = 0; at < wanted.size(); ++at) {
    Bytes key;
    AppendValue(key, wanted[at].holder);
    Append(key, wanted[at].name);
    // If this rank is an inner node of the holder's tree, it asks itself first, since it may have a
    // copy or want one.
    const int holder = wanted[at].holder;
    const bool is_asked = (rank_ - holder + rank_count_) % rank_count_ % kTreeBase == 0;
    AppendRequest(requests[is_asked ? rank_ : NextToward(holder)], at, key);
  }
  RemoteCalls::Call call(calls_);
  for (auto& [rank, request] : requests) call.Send(rank, std::move(request));
  // All replies are taken first, so that none is in flight if `deliver` throws.
  const bool must_serve = std::this_thread::get_id() == serving_thread_;
  std::vector<Message> replies;
  for (size_t answers = 0; answers < wanted.size();) {
    replies.push_back(must_serve ? call.Receive([&] { Serve(); }) : call.Receive());
    ForEachAnswer(replies.back().bytes, [&](uint64_t, std::optional<ByteView>) { ++answers; });
  }
  for (const Message& reply : replies) {
    ForEachAnswer(reply.bytes, [&](uint64_t at, std::optional<ByteView> bytes) {
      if (!bytes) throw Error("Rank ", reply.sender, " ran out of memory.");
      deliver(at, *bytes);
    });
  }
}

void Fetcher::Serve() {
  if (rank_count_ == 1) return;
  calls_.Serve(ranks_, [&](const Caller& caller, ByteView request) { Handle(caller, request); });
  while (const std::optional<Message> reply = for_copies_.TryReceive()) PassOnCopies(reply->bytes);
}

void Fetcher::Forget() {
  asked_.clear();
  copies_.Clear();
}

// Records a request for `key`, and returns whether this rank has had one recently.
bool Fetcher::NoteAsking(ByteView key) {
  asked_.resize(kRememberedKeys);
  const uint64_t checksum = Checksum(key);
  return std::exchange(asked_[checksum % kRememberedKeys], checksum) == checksum;
}

void Fetcher::Handle(const Caller& caller, ByteView message) {
  Bytes reply;
  std::map<int, Bytes> passed_on;
  std::map<int, Bytes> for_copies;
  for (ByteReader requests(message); !requests.rest().empty();) {
    const auto ticket = requests.Value<uint64_t>();
    const Bytes key = requests.Vector<std::byte>();
    ByteReader name(key);
    const int holder = name.Value<int>();
    if (holder == rank_) {
      AppendAnswer(reply, ticket, [&](Bytes& out) { produce_(name.rest(), out); });
    } else if (const auto copy = copies_.Find<Copy>(key)) {
      AppendAnswer(reply, ticket, [&](Bytes& out) { Append(out, copy->bytes); });
    } else if (askers_.contains(key)) {
      askers_[key].push_back({caller, ticket});
    } else if (NoteAsking(key)) {
      askers_[key] = {{caller, ticket}};
      keys_[next_ticket_] = key;
      AppendRequest(for_copies[NextToward(holder)], next_ticket_++, key);
    } else {
      AppendRequest(passed_on[NextToward(holder)], ticket, key);
    }
  }
  for (auto& [rank, requests] : passed_on)
    calls_.Forward(ranks_, rank, caller, std::move(requests));
  for (auto& [rank, requests] : for_copies)
    calls_.Forward(ranks_, rank, for_copies_.caller(), std::move(requests));
  if (!reply.empty()) calls_.Reply(ranks_, caller, std::move(reply));
}

void Fetcher::PassOnCopies(ByteView reply) {
  std::map<Caller, Bytes> replies;
  ForEachAnswer(reply, [&](uint64_t ticket, std::optional<ByteView> bytes) {
    const Bytes key = std::move(keys_.extract(ticket).mapped());
    const auto fill = [&](Bytes& out) {
      if (!bytes) throw std::bad_alloc();
      Append(out, *bytes);
      copies_.Get<Copy>(key, [&] {
        return std::make_shared<Copy>(Copy{{bytes->begin(), bytes->end()}});
      });
    };
    const std::vector<Asker> askers = std::move(askers_.extract(key).mapped());
    for (const Asker& asker : askers) AppendAnswer(replies[asker.caller], asker.ticket, fill);
  });
  for (auto& [caller, answers] : replies) calls_.Reply(ranks_, caller, std::move(answers));
}

}  // namespace sluice
