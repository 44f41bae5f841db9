// Seeded choices, the same with every standard library.
#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <random>

#include <tenslet/core/arithmetic.hpp>

class dice {
public:
  explicit dice(unsigned seed) : random_(seed) {}

  /// Both ends included.
  std::int64_t between(std::int64_t least, std::int64_t most) {
    return least + static_cast<std::int64_t>(random_() % static_cast<std::uint64_t>(most - least + 1));
  }
  bool one_in(std::int64_t count) { return between(1, count) == 1; }

  template <class Value>
  Value pick(std::initializer_list<Value> choices) {
    return choices.begin()[random_() % choices.size()];
  }

  /// Evenly spread over the logarithm; a multiple of 8 one time in three, and else as likely odd as even.
  std::int64_t extent(double least, double most) {
    const double share = static_cast<double>(random_()) * 0x1p-32;
    const std::int64_t drawn = std::llround(least * std::pow(most / least, share));
    return one_in(3) ? tenslet::detail::round_up(drawn, 8) : drawn;
  }

  std::int64_t features() { return pick<std::int64_t>({3, 3, 16, 19, 24, 32, 64, 85, 128, 256}); }

private:
  std::mt19937 random_;
};
