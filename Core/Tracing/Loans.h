// Work stealing: an idle rank borrows waiting particles from a busy one, takes them across the
// interval, and gives them back.
#pragma once

#include <map>

#include "Core/Parallel/Job.h"
#include "Core/Tracing/CurveLog.h"
#include "Core/Tracing/TraceOptions.h"

namespace sluice {

// All that another rank needs to move the particles of one sweep.
struct LoanTerms {
  TraceOptions options;
  std::optional<CurveLog::Shape> log;  // If their points are recorded.
};

struct Loan {
  int lender = 0;
  LoanTerms terms;
  std::vector<int64_t> numbers;  // The particles' places on the lender.
  std::vector<Particle> particles;
};

// A particle's steps depend on nothing but itself, so it does not matter who takes them. For the
// pipeline's thread, inside Job::Together.
class Loans {
 public:
  // Takes up to that many waiting particles out of a sweep.
  using Withdraw = std::function<std::vector<int64_t>(int64_t most)>;

  // Lets other ranks borrow while it lives.
  class Offer {
   public:
    Offer(Loans& loans, const LoanTerms& terms, std::span<Particle> particles, Withdraw withdraw);
    Offer(const Offer&) = delete;
    Offer& operator=(const Offer&) = delete;
    ~Offer() { loans_.offer_ = nullptr; }

    // Whether all that were lent are back in `particles`.
    [[nodiscard]] bool IsRepaid() const { return unpaid_ == 0; }

   private:
    friend class Loans;
    Loans& loans_;
    LoanTerms terms_;
    std::span<Particle> particles_;
    Withdraw withdraw_;
    int64_t unpaid_ = 0;
  };

  explicit Loans(Job& job);

  // Answers requests, and takes particles back.
  void Serve();

  // If it is time to, asks one rank for work, has `move` do it, and returns the particles.
  void Borrow(const std::function<void(Loan&)>& move);
  [[nodiscard]] int64_t borrowed() const { return borrowed_; }

 private:
  [[nodiscard]] Bytes Lend(int64_t most);
  std::optional<Loan> Ask(int lender);

  Job& job_;
  Offer* offer_ = nullptr;
  int lender_;  // The one to ask next.
  int64_t appetite_;
  Stopwatch since_refused_;
  int64_t borrowed_ = 0;
};

}  // namespace sluice
