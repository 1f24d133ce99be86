// The calls of Collectives.h that move bytes between ranks.
#include <set>
#include <thread>

#include "Core/Base/Hash.h"
#include "Core/Base/Stopwatch.h"
#include "Core/Base/ThreadTeam.h"
#include "Core/Parallel/Collectives.h"

namespace sluice {
namespace {

// Mail goes straight to its receivers unless some rank has more of them than this.
constexpr int64_t kMostPeers = 16;
// Otherwise it is relayed, and each hop removes one digit of its distance in this base.
constexpr int64_t kRelayBase = 8;

// If memory runs out on one rank it throws on all, so that none waits for that one.
void AllocateTogether(Communicator& ranks, const std::function<void()>& allocate) {
  bool has_failed = false;
  try {
    allocate();
  } catch (const std::bad_alloc&) {
    has_failed = true;
  }
  if (AnyRank(ranks, has_failed)) throw std::bad_alloc();
}

// Receivers learn their senders by the non-blocking consensus of Hoefler et al., 2010.
Mail DeliverDirectly(Communicator& ranks, Mail outgoing) {
  auto own = outgoing.extract(ranks.rank());
  std::vector<Parcel> sends;
  for (auto& [receiver, bytes] : outgoing) {
    Bytes size;
    AppendValue(size, bytes.size());
    ranks.Send(receiver, Tag::kMailSize, std::move(size));
    sends.push_back({receiver, bytes});
  }
  std::map<int, size_t> sizes;
  for (const Stopwatch waited; !ranks.AllArrived();) {
    while (const auto size = ranks.TryReceive(Tag::kMailSize))
      sizes[size->sender] = ByteReader(size->bytes).Value<size_t>();
    if (waited.Seconds() > 1e-3) std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
  Mail incoming;
  std::vector<Parcel> receives;
  AllocateTogether(ranks, [&] {
    for (const auto& [sender, size] : sizes)
      receives.push_back({sender, incoming[sender] = Bytes(size)});
  });
  ranks.Transfer(sends, receives);
  incoming.insert(std::move(own));
  return incoming;
}

// Calls visit(sender, receiver, bytes) for each letter that is being relayed, and frees them.
template <class Visit>
void OpenLetters(Mail&& bundles, const Visit& visit) {
  for (auto& [relay, bundle] : bundles) {
    for (ByteReader letters(bundle); !letters.rest().empty();) {
      const auto [sender, receiver] = letters.Value<std::array<int, 2>>();
      visit(sender, receiver, letters.Take(letters.Value<uint64_t>()));
    }
    bundle = Bytes();
  }
}

Mail Relay(Communicator& ranks, Mail mail) {
  const int64_t size = ranks.size();
  for (int64_t stride = 1; stride < size; stride *= kRelayBase) {
    Mail bundles;
    const auto post = [&](int sender, int receiver, ByteView bytes) {
      const int64_t digit = (receiver - ranks.rank() + size) % size / stride % kRelayBase;
      Bytes& bundle = bundles[static_cast<int>((ranks.rank() + digit * stride) % size)];
      AppendValue(bundle, std::array{sender, receiver});
      AppendSequence(bundle, bytes);
    };
    AllocateTogether(ranks, [&] {
      if (stride > 1) return OpenLetters(std::exchange(mail, {}), post);
      for (auto& [receiver, bytes] : mail) post(ranks.rank(), receiver, std::exchange(bytes, {}));
    });
    mail = DeliverDirectly(ranks, std::move(bundles));
  }
  Mail incoming;
  AllocateTogether(ranks, [&] {
    OpenLetters(std::move(mail),
                [&](int sender, int, ByteView bytes) { Append(incoming[sender], bytes); });
  });
  return incoming;
}

int RankOfKey(const Communicator& ranks, uint64_t key) {
  return static_cast<int>(Mix(key) % ranks.size());
}

}  // namespace

Mail Exchange(Communicator& ranks, Mail outgoing) {
  std::erase_if(outgoing, [](const auto& letter) { return letter.second.empty(); });
  const int64_t peers =
      MaxOverRanks(ranks, std::ssize(outgoing) - (outgoing.contains(ranks.rank()) ? 1 : 0));
  if (peers == 0) return outgoing;
  return (peers <= kMostPeers ? DeliverDirectly : Relay)(ranks, std::move(outgoing));
}

std::vector<Bytes> Gather(Communicator& ranks, Bytes mine) {
  Mail mail;
  if (!mine.empty()) mail[0] = std::move(mine);
  mail = (ranks.size() <= kMostPeers ? Exchange : Relay)(ranks, std::move(mail));
  std::vector<Bytes> all(ranks.rank() == 0 ? ranks.size() : 0);
  for (auto& [sender, bytes] : mail) all[sender] = std::move(bytes);
  return all;
}

std::vector<bool> AreHeldByLowerRanks(Communicator& ranks, std::span<const uint64_t> keys) {
  Mail claims;
  for (const uint64_t key : std::set(keys.begin(), keys.end()))
    AppendValue(claims[RankOfKey(ranks, key)], key);
  std::set<uint64_t> claimed;
  Mail refusals;
  for (const auto& [sender, theirs] : Exchange(ranks, std::move(claims))) {
    for (const uint64_t key : ToVector<uint64_t>(theirs)) {
      if (!claimed.insert(key).second) AppendValue(refusals[sender], key);
    }
  }
  std::set<uint64_t> refused;
  for (const auto& [sender, theirs] : Exchange(ranks, std::move(refusals))) {
    for (const uint64_t key : ToVector<uint64_t>(theirs)) refused.insert(key);
  }
  std::vector<bool> is_held;
  for (const uint64_t key : keys) is_held.push_back(refused.contains(key));
  return is_held;
}

// Ranks with the same host and the same cores hash those to the same rank, which counts them.
int CoresOfThisRank(Communicator& ranks) {
  const std::vector<int> cores = AllowedCores();
  const uint64_t place = ranks.Host() ^ Checksum(std::as_bytes(std::span(cores)));
  Mail mail;
  AppendValue(mail[RankOfKey(ranks, place)], place);
  mail = Exchange(ranks, std::move(mail));
  std::map<Bytes, int64_t> sharers;
  for (const auto& [sender, theirs] : mail) ++sharers[theirs];
  for (auto& [sender, theirs] : mail) AppendValue(theirs, sharers[std::exchange(theirs, {})]);
  mail = Exchange(ranks, std::move(mail));
  const auto count = ByteReader(mail.begin()->second).Value<int64_t>();
  return static_cast<int>(std::max<int64_t>(1, std::ssize(cores) / count));
}

}  // namespace sluice
