#include "Core/Caching/PeerCache.h"

#include "Core/Caching/Peers.pb.h"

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
  return {page.step(), page.zone(), page.array(), page.page()};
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
    page.set_page(keys[at].page);
  }
  RemoteCalls::Call call(calls_);
  for (auto& [owner, request] : requests) {
    request.set_is_ahead(is_ahead);
    call.Send(owner, Encode(request));
  }
  // Even after a failure it waits for every answer, so that none is in flight when the job ends.
  std::exception_ptr failure;
  for (size_t answered = 0; answered < keys.size();)
    answered += Unpack(call.Receive(), keys, deliver, failure);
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
    for (const uint32_t at : header.positions())
      deliver(at, pages.Take(layout().BytesOf(keys[at])));
    if (reply.sender != rank_) peer_hits_ += header.positions_size();
  } catch (...) {
    if (!failure) failure = std::current_exception();
  }
  return header.positions_size();
}

void PeerCache::Serve() {
  calls_.Serve(*ranks_, [&](const Caller& caller, ByteView request) { Accept(caller, request); });
  if (owner_) AnswerOrders();
}

void PeerCache::Accept(const Caller& caller, ByteView request) {
  const auto asked = Decode<proto::PageRequest>(request);
  proto::PageRequest rest = asked;
  rest.clear_pages();
  for (const auto& page : asked.pages()) {
    if (owner_ && OwnerOf(KeyOf(page)) == rank_) {
      owner_->Add({caller, page.position(), KeyOf(page), asked.is_ahead()});
    } else {
      *rest.add_pages() = page;
    }
  }
  if (rest.pages_size() > 0)
    calls_.Forward(*ranks_, OwnerOf(KeyOf(rest.pages(0))), caller, Encode(rest));
}

// The pages that are ready for one call travel together.
void PeerCache::AnswerOrders() {
  std::map<Caller, std::pair<proto::PageReply, Bytes>> replies;
  owner_->Update([&](const PageOrder& order, ByteView page, const std::string& failure) {
    auto& [header, pages] = replies[order.caller];
    Append(pages, page);
    header.add_positions(order.position);
    if (!failure.empty()) header.set_failure(failure);
  });
  for (const auto& [caller, reply] : replies) {
    Bytes bytes;
    AppendSequence(bytes, Encode(reply.first));
    bytes.reserve(bytes.size() + reply.second.size() + sizeof(Caller));
    Append(bytes, reply.second);
    calls_.Reply(*ranks_, caller, std::move(bytes));
  }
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
