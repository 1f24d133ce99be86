#include "Core/Hierarchy/PeerCache.h"

#include "Core/Hierarchy/Peers.pb.h"

namespace sluice {
namespace {

Bytes Encode(const google::protobuf::MessageLite& message) {
  Bytes bytes(message.ByteSizeLong());
  message.SerializeWithCachedSizesToArray(reinterpret_cast<uint8_t*>(bytes.data()));
  return bytes;
}

template <class Parsed>
Parsed Decode(ByteView bytes) {
  Parsed message;
  message.ParseFromArray(bytes.data(), static_cast<int>(bytes.size()));
  return message;
}

// Leaves `reply` at the pages.
proto::PageReply TakeHeader(ByteReader& reply) {
  return Decode<proto::PageReply>(reply.Take(reply.Value<uint64_t>()));
}

Key KeyOf(const proto::PageRequest::Page& page) {
  return {page.step(), page.zone(), page.array(), page.blocklet()};
}

}  // namespace

PeerCache::PeerCache(const std::shared_ptr<PageSource>& below, const Communicator& ranks,
                     int owners, const PageBudget& budget)
    : SourceLayer(below),
      rank_(ranks.rank()),
      owners_(owners),
      first_owner_(ranks.size() - owners) {
  if (rank_ >= first_owner_) owner_.emplace(below, budget);
}

SourceCounts PeerCache::counts() const {
  SourceCounts counts = SourceLayer::counts();
  counts.peer_hits = peer_hits_;
  return counts;
}

int64_t PeerCache::TakePeakBytes() {
  return owner_ ? owner_->pager().TakePeakBytes() : SourceLayer::TakePeakBytes();
}

void PeerCache::Read(std::span<const Key> keys, const Deliver& deliver) {
  Ask(keys, false, deliver);
}

void PeerCache::ReadAhead(std::span<const Key> keys, const Deliver& deliver) {
  Ask(keys, true, deliver);
}

void PeerCache::Ask(std::span<const Key> keys, bool is_ahead, const Deliver& deliver) {
  std::map<int, proto::PageRequest> requests;
  for (size_t at = 0; at < keys.size(); ++at) {
    proto::PageRequest::Page& page = *requests[OwnerOf(keys[is_ahead ? 0 : at])].add_pages();
    page.set_position(at);
    page.set_step(keys[at].step);
    page.set_zone(keys[at].zone);
    page.set_array(keys[at].array);
    page.set_blocklet(keys[at].blocklet);
  }
  std::unique_lock lock(mutex_);
  const uint64_t number = next_call_++;
  Call& call = calls_[number];
  for (auto& [owner, request] : requests) {
    request.set_asker(rank_);
    request.set_call(number);
    request.set_is_ahead(is_ahead);
    unsent_.push_back({owner, Encode(request)});
  }
  // Even after a failure it waits for every answer, so that none is in flight when the job ends.
  std::exception_ptr failure;
  for (size_t answered = 0; answered < keys.size();) {
    call.replied.wait(lock, [&] { return !call.replies.empty(); });
    const Message reply = std::move(call.replies.front());
    call.replies.pop_front();
    lock.unlock();
    answered += Unpack(reply, keys, deliver, failure);
    lock.lock();
  }
  calls_.erase(number);
  if (failure) std::rethrow_exception(failure);
}

size_t PeerCache::Unpack(const Message& reply, std::span<const Key> keys, const Deliver& deliver,
                         std::exception_ptr& failure) {
  ByteReader pages(reply.bytes);
  const proto::PageReply header = TakeHeader(pages);
  try {
    // An owner that is giving up has its own reason to report, if it has one.
    if (header.failure() == Aborted().what()) throw Aborted();
    if (!header.failure().empty()) throw Error(header.failure());
    for (const uint32_t at : header.positions()) {
      deliver(at,
              pages.Take(catalog().PageBytes(keys[at].zone, keys[at].array, keys[at].blocklet)));
    }
    if (reply.sender != rank_) peer_hits_ += header.positions_size();
  } catch (...) {
    if (!failure) failure = std::current_exception();
  }
  return header.positions_size();
}

void PeerCache::Serve() {
  std::unique_lock lock(mutex_);
  std::vector<Outgoing> unsent = std::exchange(unsent_, {});
  lock.unlock();
  for (auto& [receiver, request] : unsent) {
    receiver == rank_ ? Accept(request)
                      : ranks_->Send(receiver, Tag::kPageRequest, std::move(request));
  }
  while (const auto request = ranks_->TryReceive(Tag::kPageRequest)) Accept(request->bytes);
  if (owner_) AnswerOrders();
  while (auto reply = ranks_->TryReceive(Tag::kPageReply)) HandOver(std::move(*reply));
}

void PeerCache::Accept(ByteView request) {
  const auto asked = Decode<proto::PageRequest>(request);
  proto::PageRequest rest = asked;
  rest.clear_pages();
  for (const auto& page : asked.pages()) {
    if (owner_ && OwnerOf(KeyOf(page)) == rank_) {
      owner_->Add({asked.asker(), asked.call(), page.position(), KeyOf(page), asked.is_ahead()});
    } else {
      *rest.add_pages() = page;
    }
  }
  if (rest.pages_size() > 0)
    ranks_->Send(OwnerOf(KeyOf(rest.pages(0))), Tag::kPageRequest, Encode(rest));
}

// The pages that are ready for one call travel together.
void PeerCache::AnswerOrders() {
  std::map<std::pair<int, uint64_t>, std::pair<proto::PageReply, Bytes>> replies;
  owner_->Update([&](const PageOrder& order, ByteView page, const std::string& failure) {
    auto& [header, pages] = replies[{order.asker, order.call}];
    Append(pages, page);
    header.set_call(order.call);
    header.add_positions(order.position);
    if (!failure.empty()) header.set_failure(failure);
  });
  for (const auto& [call, reply] : replies) {
    Bytes bytes;
    AppendSequence(bytes, Encode(reply.first));
    Append(bytes, reply.second);
    if (call.first == rank_) {
      HandOver({rank_, std::move(bytes)});
    } else {
      ranks_->Send(call.first, Tag::kPageReply, std::move(bytes));
    }
  }
}

void PeerCache::HandOver(Message reply) {
  ByteReader reader(reply.bytes);
  const uint64_t number = TakeHeader(reader).call();
  const std::lock_guard lock(mutex_);
  Call& call = calls_.at(number);
  call.replies.push_back(std::move(reply));
  call.replied.notify_one();
}

// Whatever is still being read is for a prefetch or for a job that has failed.
void PeerCache::Disconnect() {
  for (const Stopwatch waited; !ranks_->AllArrived();) {
    Serve();
    if (waited.Seconds() > kSecondsBeforeInterrupting) Interrupt();
    std::this_thread::sleep_for(std::chrono::microseconds(50));
  }
  if (owner_) owner_->Settle();
  ranks_.reset();
}

}  // namespace sluice
