// Random choices that are the same with every standard library, as those of its distributions are not.
#pragma once

#include <cstdint>
#include <iterator>
#include <random>

namespace support {

/// From `least` to `most`, both included.
inline std::int64_t draw(std::mt19937& random, std::int64_t least, std::int64_t most) {
  return least + static_cast<std::int64_t>(random() % static_cast<std::uint64_t>(most - least + 1));
}

template <class List>
auto pick(std::mt19937& random, const List& choices) {
  return std::begin(choices)[static_cast<std::ptrdiff_t>(random() % std::size(choices))];
}

}  // namespace support
