#include "Core/Tracing/Loans.h"

namespace sluice {
namespace {

constexpr int64_t kMaxLoanParticles = 1 << 16;
constexpr double kSecondsBetweenRefusals = 2e-4;
constexpr double kSecondsBetweenRecalls = 1e-3;

}  // namespace

Loans::Offer::Offer(Loans& loans, const LoanTerms& terms, std::span<Particle> particles)
    : loans_(loans), terms_(terms), particles_(particles) {
  loans_.offer_ = this;
}

std::vector<int64_t> Loans::Offer::Recall() {
  if (unfinished_.empty() && since_recall_.Seconds() > kSecondsBetweenRecalls) {
    for (const int debtor : debtors_) loans_.job_.ranks().Send(debtor, Tag::kRecall, {});
    since_recall_ = {};
  }
  return std::exchange(unfinished_, {});
}

void Loans::Serve() {
  Communicator& ranks = job_.ranks();
  TakeRepayments();
  while (const auto request = ranks.TryReceive(Tag::kLoanRequest)) {
    ranks.Send(request->sender, Tag::kLoan, Lend(request->sender));
  }
  bool is_recalled = false;
  while (const auto recall = ranks.TryReceive(Tag::kRecall)) {
    is_recalled = is_recalled || (loan_ && loan_->lender == recall->sender);
  }
  if (is_recalled && withdraw_) GiveBack(withdraw_(kMaxLoanParticles), false);
}

void Loans::TakeRepayments() {
  while (const auto repayment = job_.ranks().TryReceive(Tag::kRepayment)) {
    if (offer_ == nullptr) continue;  // The sweep has failed.
    ByteReader reader(repayment->bytes);
    const bool is_rest = reader.Value<bool>();
    while (!reader.rest().empty()) {
      const auto number = reader.Value<int64_t>();
      offer_->particles_[number] = reader.Value<Particle>();
      if (!is_rest) offer_->unfinished_.push_back(number);
    }
    if (is_rest) offer_->debtors_.erase(repayment->sender);
  }
}

Bytes Loans::Lend(int borrower) {
  Bytes loan;
  if (offer_ == nullptr || !withdraw_ || offer_->debtors_.contains(borrower)) return loan;
  const std::vector<int64_t> numbers = withdraw_(kMaxLoanParticles);
  if (numbers.empty()) return loan;
  offer_->debtors_.insert(borrower);
  AppendValue(loan, offer_->terms_);
  AppendSequence(loan, numbers);
  for (const int64_t number : numbers) AppendValue(loan, offer_->particles_[number]);
  return loan;
}

void Loans::Borrow(const std::function<void(Loan&)>& move) {
  Communicator& ranks = job_.ranks();
  if (since_refused_.Seconds() < kSecondsBetweenRefusals) return;
  if (lender_ == ranks.rank()) lender_ = (lender_ + 1) % ranks.size();
  loan_ = Ask(lender_);
  if (!loan_) {
    since_refused_ = {};
    lender_ = (lender_ + 1) % ranks.size();
    return;
  }
  given_back_.assign(loan_->particles.size(), false);
  move(*loan_);
  std::vector<int64_t> rest;
  for (int64_t at = 0; at < std::ssize(given_back_); ++at) {
    if (!given_back_[at]) rest.push_back(at);
  }
  borrowed_ += std::ssize(rest);
  GiveBack(rest, true);
  loan_.reset();
}

// Every rank answers until all have finished, so this ends even in a job that has failed.
std::optional<Loan> Loans::Ask(int lender) {
  job_.ranks().Send(lender, Tag::kLoanRequest, {});
  std::optional<Message> answer;
  for (const Stopwatch waited; !(answer = job_.ranks().TryReceive(Tag::kLoan));) job_.Idle(waited);
  if (answer->bytes.empty()) return std::nullopt;
  ByteReader reader(answer->bytes);
  Loan loan{lender, reader.Value<LoanTerms>(), reader.Vector<int64_t>(), {}};
  loan.particles = ToVector<Particle>(reader.rest());
  return loan;
}

void Loans::GiveBack(std::span<const int64_t> places, bool is_rest) {
  if (places.empty() && !is_rest) return;
  Bytes repayment;
  AppendValue(repayment, is_rest);
  for (const int64_t at : places) {
    AppendValue(repayment, loan_->numbers[at]);
    AppendValue(repayment, loan_->particles[at]);
    given_back_[at] = true;
  }
  job_.ranks().Send(loan_->lender, Tag::kRepayment, std::move(repayment));
}

}  // namespace sluice
