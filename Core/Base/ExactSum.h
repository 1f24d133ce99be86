// A sum that does not depend on the order of its terms.
#pragma once

#include <array>
#include <atomic>
#include <cmath>
#include <cstdint>

namespace sluice {

// In fixed point, from 2^-128 to 2^64. Threads may add to it at once.
class ExactSum {
 public:
  // The term must be at least 0.
  void Add(double term) {
    term = std::min(term, 0x1p63);
    for (int word = 0; word < 3 && term > 0; ++word) {
      const auto whole = static_cast<uint64_t>(term);
      AddTo(word, whole);
      term = (term - static_cast<double>(whole)) * 0x1p64;
    }
  }
  void Add(const ExactSum& other) {
    for (int word = 0; word < 3; ++word) AddTo(word, other.words_[word]);
  }

  [[nodiscard]] double value() const {
    const auto word = [&](int at) { return static_cast<double>(words_[at]); };
    return word(0) + (word(1) + word(2) * 0x1p-64) * 0x1p-64;
  }

 private:
  void AddTo(int word, uint64_t amount) {
    for (; word >= 0 && amount != 0; --word) {
      const uint64_t before =
          std::atomic_ref(words_[word]).fetch_add(amount, std::memory_order_relaxed);
      amount = before + amount < before ? 1 : 0;
    }
  }

  std::array<uint64_t, 3> words_{};  // The most significant first.
};

}  // namespace sluice
