// What the tags of a call decide, as constexpr data.
#pragma once

#include <array>
#include <cstddef>
#include <string_view>

#include <tenslet/core/data_type.hpp>
#include <tenslet/core/layout.hpp>

namespace tenslet::detail {

struct format {
  data_type type = data_type::f32;
  tenslet::layout layout{};

  constexpr int bytes() const { return size_of(type); }
  constexpr axis innermost() const { return layout.innermost().along; }
};

/// The first input, the first output, and the operator's mode.
struct signature {
  format input{};
  format output{};
  int mode = 0;
};

/// The shape of one work item's share, as far as the tags decide it. Each kernel says what its tile counts.
struct tiling {
  int vector_width = 1;
  int tile = 1;

  constexpr bool operator==(const tiling&) const = default;
};

/// Build options that can be put together at compile time.
class option_text {
public:
  /// Appends " -DPREFIX_NAME=value".
  constexpr void define(std::string_view prefix, std::string_view name, std::string_view value) {
    add(" -D");
    for (const char letter : prefix) letters_[size_++] = upper_case(letter);
    add("_");
    add(name);
    add("=");
    add(value);
  }

  constexpr void define(std::string_view prefix, std::string_view name, int value) {
    std::array<char, 10> digits{};
    std::size_t first = digits.size();
    do digits[--first] = static_cast<char>('0' + value % 10);
    while ((value /= 10) != 0);
    define(prefix, name, {digits.data() + first, digits.size() - first});
  }

  constexpr std::string_view view() const { return {letters_.data(), size_}; }

  static constexpr char upper_case(char letter) {
    return letter >= 'a' && letter <= 'z' ? static_cast<char>(letter - 'a' + 'A') : letter;
  }

private:
  constexpr void add(std::string_view words) {
    for (const char letter : words) letters_[size_++] = letter;
  }

  std::array<char, 320> letters_{};
  std::size_t size_ = 0;
};

/// What kernels/common/tensor.cl needs to know of a tensor that a kernel calls `role`: its type, its rank,
/// and its two innermost levels, the only ones that can be lanes. They are appended to `options`.
constexpr option_text format_options(std::string_view role, const format& tensor, option_text options = {}) {
  const auto levels = tensor.layout.levels();
  const level inner = levels[levels.size() - 1], outer = levels[levels.size() - 2];
  options.define(role, "TYPE", name_of(tensor.type));
  options.define(role, "RANK", static_cast<int>(tensor.layout.rank()));
  options.define(role, "INNER_AXIS", static_cast<int>(inner.along));
  options.define(role, "INNER_BLOCK", inner.block);
  options.define(role, "OUTER_AXIS", outer.block > 1 ? static_cast<int>(outer.along) : 0);
  options.define(role, "OUTER_BLOCK", outer.block);
  return options;
}

constexpr option_text format_options(const signature& tags) {
  return format_options("output", tags.output, format_options("input", tags.input));
}

}  // namespace tenslet::detail
