#include <algorithm>
#include <atomic>
#include <list>
#include <mutex>
#include <thread>

#include "Core/Remote/CurlTransfer.h"
#include "Core/Remote/QuietPipes.h"
#include "Core/Remote/Throttle.h"

namespace sluice {
namespace {

constexpr size_t kMaxConnections = 64;
// A request is tried again after each of these pauses, unless it has already taken two timeouts.
constexpr std::array kPauseSeconds{0.05, 0.2, 0.8, 2.0};

struct Request {
  HttpRange range;  // What is still to come.
  std::promise<HttpAnswer> answer;
  std::weak_ptr<HttpClient::Ticket> ticket;
  size_t tries = 0;
  double first_tried = 0;
  double last_tried = 0;
  double not_before = 0;
  HttpAnswer received;
  std::unique_ptr<CurlTransfer> transfer;  // While it is under way.
};

// One thread drives all the transfers.
class CurlClient final : public HttpClient {
 public:
  explicit CurlClient(double timeout_seconds)
      : timeout_seconds_(timeout_seconds), throttle_(kMaxConnections, timeout_seconds) {
    static const CURLcode started = curl_global_init(CURL_GLOBAL_DEFAULT);
    multi_.reset(started == CURLE_OK ? curl_multi_init() : nullptr);
    if (!multi_) throw Error("libcurl could not be started.");
    curl_multi_setopt(multi_.get(), CURLMOPT_MAXCONNECTS, static_cast<long>(kMaxConnections));
    thread_ = std::thread(&CurlClient::Run, this);
  }
  CurlClient(const CurlClient&) = delete;
  CurlClient& operator=(const CurlClient&) = delete;
  ~CurlClient() override {
    closing_ = true;
    curl_multi_wakeup(multi_.get());
    thread_.join();
    const QuietPipes quiet;
    multi_.reset();
  }

  std::shared_ptr<Ticket> Fetch(HttpRange range) override {
    auto ticket = std::make_shared<Ticket>();
    std::list<Request> request;
    request.push_back({std::move(range), {}, ticket});
    ticket->answer = request.back().answer.get_future();
    std::unique_lock lock(mutex_);
    const bool is_first = arriving_.empty();
    arriving_.splice(arriving_.end(), request);
    lock.unlock();
    if (is_first) curl_multi_wakeup(multi_.get());
    return ticket;
  }

  void Interrupt() override {
    const std::lock_guard lock(mutex_);
    for (Request& request : std::exchange(arriving_, {})) request.answer.set_value(Interrupted());
    interrupted_ = true;
    curl_multi_wakeup(multi_.get());
  }

 private:
  using RequestIterator = std::list<Request>::iterator;

  static HttpAnswer Interrupted() { return {.was_interrupted = true}; }

  void Run() {
    const QuietPipes quiet;
    while (!closing_) {
      try {
        Turn();
      } catch (const std::exception&) {
        FailAll({.failure = "this process ran out of memory"});
      }
    }
    FailAll(Interrupted());
  }

  void Turn() {
    {
      const std::lock_guard lock(mutex_);
      if (std::exchange(interrupted_, false)) FailAll(Interrupted());
      waiting_.splice(waiting_.end(), arriving_);
    }
    StartWaiting();
    int running = 0;
    curl_multi_perform(multi_.get(), &running);
    if (CollectFinished()) return;
    const bool is_idle = active_.empty() && waiting_.empty();
    curl_multi_poll(multi_.get(), nullptr, 0, is_idle ? 60'000 : 20, nullptr);
  }

  void StartWaiting() {
    const double now = clock_.Seconds();
    for (auto next = waiting_.begin();
         next != waiting_.end() && throttle_.Admits(active_.size(), now);) {
      const auto request = next++;
      if (request->ticket.expired()) {
        waiting_.erase(request);
      } else if (request->not_before <= now) {
        if (spare_.empty()) spare_.push_back(std::make_unique<CurlTransfer>(timeout_seconds_));
        spare_.back()->Begin(request->range);
        request->transfer = std::move(spare_.back());
        spare_.pop_back();
        if (request->tries++ == 0) request->first_tried = now;
        request->last_tried = now;
        active_.splice(active_.end(), waiting_, request);
        curl_multi_add_handle(multi_.get(), request->transfer->handle());
      }
    }
  }

  // Returns whether any transfer has ended.
  bool CollectFinished() {
    const size_t before = active_.size();
    int left = 0;
    while (const CURLMsg* message = curl_multi_info_read(multi_.get(), &left)) {
      const auto handle_of = [](const Request& request) { return request.transfer->handle(); };
      Finish(std::ranges::find(active_, message->easy_handle, handle_of), message->data.result);
    }
    const auto has_stalled = [](const Request& request) { return request.transfer->HasStalled(); };
    for (RequestIterator stalled;
         (stalled = std::ranges::find_if(active_, has_stalled)) != active_.end();) {
      Finish(stalled, CURLE_OPERATION_TIMEDOUT);
    }
    return active_.size() < before;
  }

  void Finish(RequestIterator request, CURLcode code) {
    CurlTransfer::Outcome outcome = request->transfer->End(code);
    curl_multi_remove_handle(multi_.get(), request->transfer->handle());
    spare_.push_back(std::move(request->transfer));
    if (outcome.answer.failure.empty()) return Receive(request, std::move(outcome));
    if (outcome.is_busy) return BackOff(request, std::move(outcome));
    const double now = clock_.Seconds();
    if (outcome.may_pass && request->tries <= kPauseSeconds.size() &&
        now - request->first_tried < std::max(2 * timeout_seconds_, 4.0)) {
      // Some servers drop the connections that are too many for them, or fail behind a gateway.
      throttle_.Halve(request->last_tried, now, active_.size());
      request->not_before = now + kPauseSeconds[request->tries - 1];
      return Requeue(request);
    }
    if (outcome.may_pass) outcome.answer.failure += Text(", in ", request->tries, " tries");
    Fail(request, std::move(outcome));
  }

  void Receive(RequestIterator request, CurlTransfer::Outcome outcome) {
    throttle_.NoteSuccess();
    HttpAnswer& received = request->received;
    const size_t bytes = outcome.answer.body.size();
    if (received.body.empty()) {
      received.body = std::move(outcome.answer.body);
    } else {
      Append(received.body, outcome.answer.body);
    }
    if (outcome.answer.file_bytes) received.file_bytes = outcome.answer.file_bytes;
    received.edition = std::move(outcome.answer.edition);
    if (!outcome.is_partial) return Answer(request, std::move(received));
    request->range.offset += bytes;
    request->range.bytes -= bytes;
    request->tries = 0;
    Requeue(request);
  }

  void BackOff(RequestIterator request, CurlTransfer::Outcome outcome) {
    if (throttle_.NoteRefusal(
            {request->last_tried, clock_.Seconds(), active_.size(), outcome.retry_after})) {
      --request->tries;
      return Requeue(request);
    }
    outcome.answer.failure +=
        outcome.retry_after > throttle_.LongestWait()
            ? Text(", and asks for a wait of ", outcome.retry_after, " s. Try again then")
            : ", and stayed busy through many tries. Try again later, or with fewer ranks";
    Fail(request, std::move(outcome));
  }

  // If the server itself has failed, all requests fail now, rather than each after its own retries.
  void Fail(RequestIterator request, CurlTransfer::Outcome outcome) {
    if (!outcome.may_pass && !outcome.is_busy) return Answer(request, std::move(outcome.answer));
    FailAll(outcome.answer);
    throttle_ = Throttle(kMaxConnections, timeout_seconds_);
  }

  void Requeue(RequestIterator request) { waiting_.splice(waiting_.begin(), active_, request); }

  void Answer(RequestIterator request, HttpAnswer answer) {
    request->answer.set_value(std::move(answer));
    active_.erase(request);
  }

  void FailAll(const HttpAnswer& answer) {
    waiting_.splice(waiting_.end(), active_);
    for (Request& request : std::exchange(waiting_, {})) {
      if (request.transfer) curl_multi_remove_handle(multi_.get(), request.transfer->handle());
      request.answer.set_value(answer);
    }
  }

  double timeout_seconds_;
  std::unique_ptr<CURLM, decltype(&curl_multi_cleanup)> multi_{nullptr, curl_multi_cleanup};
  std::atomic<bool> closing_ = false;

  std::mutex mutex_;
  std::list<Request> arriving_;
  bool interrupted_ = false;

  // Only the client's thread uses the members below.
  Stopwatch clock_;
  Throttle throttle_;
  std::list<Request> waiting_;
  std::list<Request> active_;
  std::vector<std::unique_ptr<CurlTransfer>> spare_;
  std::thread thread_;
};

}  // namespace

std::unique_ptr<HttpClient> NewHttpClient(double timeout_seconds) {
  return std::make_unique<CurlClient>(timeout_seconds);
}

}  // namespace sluice
