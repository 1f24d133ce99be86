// Work stealing: an idle rank borrows waiting particles from a busy one, takes them across the
// interval, and gives them back. A lender that runs out first recalls some of them.
#pragma once

#include <set>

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
  // While it lives, particles can be taken out of a sweep: to be lent, or if the sweep is of
  // borrowed ones, to be given back early.
  class Surplus {
   public:
    // Takes up to that many waiting particles out of the sweep.
    using Withdraw = std::function<std::vector<int64_t>(int64_t most)>;

    Surplus(Loans& loans, Withdraw withdraw) : loans_(loans) {
      loans.withdraw_ = std::move(withdraw);
    }
    Surplus(const Surplus&) = delete;
    Surplus& operator=(const Surplus&) = delete;
    ~Surplus() { loans_.withdraw_ = {}; }

   private:
    Loans& loans_;
  };

  // While it lives, other ranks may borrow from `particles`, and what they give back goes there.
  class Offer {
   public:
    Offer(Loans& loans, const LoanTerms& terms, std::span<Particle> particles);
    Offer(const Offer&) = delete;
    Offer& operator=(const Offer&) = delete;
    ~Offer() { loans_.offer_ = nullptr; }

    [[nodiscard]] bool IsRepaid() const { return debtors_.empty(); }
    // Asks now and then for particles back, and returns those that have come with work left.
    std::vector<int64_t> Recall();

   private:
    friend class Loans;
    Loans& loans_;
    LoanTerms terms_;
    std::span<Particle> particles_;
    std::set<int> debtors_;
    std::vector<int64_t> unfinished_;
    Stopwatch since_recall_;
  };

  explicit Loans(Job& job) : job_(job), lender_(job.ranks().rank()) {}

  // Answers other ranks, and takes particles back.
  void Serve();

  // If it is time to, asks one rank for work, has `move` do it, and returns the particles.
  void Borrow(const std::function<void(Loan&)>& move);
  [[nodiscard]] int64_t borrowed() const { return borrowed_; }

 private:
  void TakeRepayments();
  [[nodiscard]] Bytes Lend(int borrower);
  std::optional<Loan> Ask(int lender);
  // Sends the loan's particles at these places home.
  void GiveBack(std::span<const int64_t> places, bool is_rest);

  Job& job_;
  Surplus::Withdraw withdraw_;
  Offer* offer_ = nullptr;

  int lender_;  // The one to ask next.
  Stopwatch since_refused_;
  std::optional<Loan> loan_;
  std::vector<bool> given_back_;
  int64_t borrowed_ = 0;
};

}  // namespace sluice
