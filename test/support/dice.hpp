// Seeded choices for drawing realistic problems.
#pragma once

#include <cmath>
#include <cstdint>
#include <initializer_list>
#include <random>

#include <tenslet/core/arithmetic.hpp>

#include "support/draw.hpp"

class dice {
public:
  explicit dice(unsigned seed) : random_(seed) {}

  /// Both ends included.
  std::int64_t between(std::int64_t least, std::int64_t most) { return support::draw(random_, least, most); }
  bool one_in(std::int64_t count) { return between(1, count) == 1; }

  template <class Value>
  Value pick(std::initializer_list<Value> choices) {
    return support::pick(random_, choices);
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
