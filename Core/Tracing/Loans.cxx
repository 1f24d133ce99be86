#include "Core/Tracing/Loans.h"

namespace sluice {
namespace {

// Loans are sized to take about this long: much longer than asking, and much shorter than a sweep
// that is worth sharing, since the lender must wait for the last of them.
constexpr double kLoanSeconds = 0.01;
constexpr int64_t kMaxLoanParticles = 1 << 15;
constexpr double kSecondsBetweenRefusals = 2e-4;

}  // namespace

Loans::Offer::Offer(Loans& loans, const LoanTerms& terms, std::span<Particle> particles,
                    Withdraw withdraw)
    : loans_(loans), terms_(terms), particles_(particles), withdraw_(std::move(withdraw)) {
  loans_.offer_ = this;
}

Loans::Loans(Job& job)
    : job_(job), lender_(job.ranks().rank()), appetite_(int64_t{kLanes} * job.team().size()) {}

void Loans::Serve() {
  Communicator& ranks = job_.ranks();
  while (const auto request = ranks.TryReceive(Tag::kLoanRequest)) {
    ranks.Send(request->sender, Tag::kLoan, Lend(ByteReader(request->bytes).Value<int64_t>()));
  }
  while (const auto repayment = ranks.TryReceive(Tag::kRepayment)) {
    if (offer_ == nullptr) continue;  // The sweep has failed.
    ByteReader reader(repayment->bytes);
    for (const int64_t number : reader.Vector<int64_t>()) {
      offer_->particles_[number] = reader.Value<Particle>();
    }
    --offer_->unpaid_;
  }
}

Bytes Loans::Lend(int64_t most) {
  Bytes loan;
  const std::vector<int64_t> numbers = offer_ != nullptr ? offer_->withdraw_(most) : std::vector<int64_t>();
  if (numbers.empty()) return loan;
  ++offer_->unpaid_;
  AppendValue(loan, offer_->terms_);
  AppendSequence(loan, numbers);
  for (const int64_t number : numbers) AppendValue(loan, offer_->particles_[number]);
  return loan;
}

void Loans::Borrow(const std::function<void(Loan&)>& move) {
  Communicator& ranks = job_.ranks();
  if (since_refused_.Seconds() < kSecondsBetweenRefusals) return;
  std::optional<Loan> loan = lender_ != ranks.rank() ? Ask(lender_) : std::nullopt;
  if (!loan) {
    if (lender_ != ranks.rank()) since_refused_ = {};
    lender_ = (lender_ + 1) % ranks.size();
    return;
  }
  const Stopwatch clock;
  move(*loan);
  const int64_t count = std::ssize(loan->particles);
  const double fitting = static_cast<double>(count) * kLoanSeconds / clock.Seconds();
  appetite_ = std::max(static_cast<int64_t>(std::min(fitting, 4.0 * static_cast<double>(appetite_))),
                       int64_t{kLanes} * job_.team().size());
  appetite_ = std::min(appetite_, kMaxLoanParticles);
  borrowed_ += count;

  Bytes repayment;
  AppendSequence(repayment, loan->numbers);
  Append(repayment, std::as_bytes(std::span(loan->particles)));
  ranks.Send(loan->lender, Tag::kRepayment, std::move(repayment));
}

// Every rank answers until all have finished, so this ends even in a job that has failed.
std::optional<Loan> Loans::Ask(int lender) {
  Bytes request;
  AppendValue(request, appetite_);
  job_.ranks().Send(lender, Tag::kLoanRequest, std::move(request));
  std::optional<Message> answer;
  for (const Stopwatch waited; !(answer = job_.ranks().TryReceive(Tag::kLoan));) job_.Idle(waited);
  if (answer->bytes.empty()) return std::nullopt;
  ByteReader reader(answer->bytes);
  Loan loan{lender, reader.Value<LoanTerms>(), reader.Vector<int64_t>(), {}};
  loan.particles = ToVector<Particle>(reader.rest());
  return loan;
}

}  // namespace sluice
