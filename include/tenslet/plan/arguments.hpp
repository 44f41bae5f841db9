// The host's side of a kernel's arguments: the types that the structs in kernels/**/*.h are made of, and how
// such a struct becomes a list of named values.
#pragma once

#include <algorithm>
#include <array>
#include <bit>
#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include <tenslet/core/addressing.hpp>
#include <tenslet/plan/plan.hpp>

namespace tenslet::detail {
namespace kernel {

// An argument is made of these. The runtime narrows indices to the program's index width.

using index_t = std::int64_t;
using float4 = std::array<float, 4>;
using detail::buffer_id;
using detail::coordinate;

/// Division by a number, as a multiplication and a shift. kernels/common/index.cl applies it.
class divider {
public:
  constexpr divider(index_t divisor) : divisor_(divisor) {}

  constexpr index_t divisor() const { return divisor_; }

  /// The divisor, the multiplier and the shift. Kernels really divide by a divisor of more than 31 bits.
  std::vector<index_t> words() const {
    const auto by = static_cast<std::uint64_t>(divisor_ > 0 && divisor_ <= INT32_MAX ? divisor_ : 1);
    const auto shift = static_cast<int>(std::bit_width(by - 1));
    const std::uint64_t multiplier = (((std::uint64_t{1} << shift) - by) << 32) / by + 1;
    return {divisor_, static_cast<std::int32_t>(multiplier), shift};
  }

private:
  index_t divisor_;
};

/// Made by `local_bytes` or `local_array`.
struct local_memory {
  index_t bytes;
  std::string_view length;
};

// A table is uploaded as it is, so its structs are made of types of a fixed size instead.

using uchar = std::uint8_t;
using ushort = std::uint16_t;
using uint = std::uint32_t;
using ulong = std::uint64_t;

}  // namespace kernel

/// Local memory whose size follows the extents, and so must not be a build option.
constexpr kernel::local_memory local_bytes(std::int64_t bytes) { return {bytes, {}}; }

/// Local memory for `length` elements: a constant of the program, such as "STAGES".
constexpr kernel::local_memory local_array(std::string_view length) { return {0, length}; }

/// Appends the values inside a member of a struct. Each is named by its path, such as
/// "given.copy.from.offset".
class argument_writer {
public:
  explicit argument_writer(std::vector<argument>& list) : list_(list) {}

  void write(std::string path, std::string_view type, kernel::index_t number) {
    add(std::move(path), type, argument::form::indices).words = {number};
  }
  void write(std::string path, std::string_view type, const kernel::coordinate& at) {
    add(std::move(path), type, argument::form::indices).words.assign(at.begin(), at.end());
  }
  void write(std::string path, std::string_view type, kernel::divider by) {
    add(std::move(path), type, argument::form::indices).words = by.words();
  }
  void write(std::string path, std::string_view type, float number) {
    add(std::move(path), type, argument::form::floats).floats = {number};
  }
  void write(std::string path, std::string_view type, const kernel::float4& numbers) {
    add(std::move(path), type, argument::form::floats).floats.assign(numbers.begin(), numbers.end());
  }
  void write(std::string path, std::string_view type, buffer_id id) {
    add(std::move(path), type, argument::form::buffer).buffer = id;
  }
  void write(std::string path, std::string_view type, const kernel::local_memory& memory) {
    if (memory.length.empty()) {
      add(std::move(path), type, argument::form::local_memory).words = {memory.bytes};
    } else {
      add(std::move(path), type, argument::form::local_array).length = memory.length;
    }
  }

  template <class Value>
  void write(const std::string& path, std::string_view type, const std::optional<Value>& value) {
    if (value) write(path, type, *value);
  }

  template <class Value>
  void write(const std::string& path, std::string_view type, const Value& value) {
    if constexpr (requires { value.size(); }) {
      for (std::size_t each = 0; each < value.size(); ++each)
        write(text(path, '[', each, ']'), type, value[each]);
    } else {
      const std::size_t first = list_.size();
      value.for_each_member([&](std::string_view name, std::string_view own_type, const auto& member) {
        write(text(path, '.', name), own_type, member);
      });
      join_indices(first, path, type);
    }
  }

private:
  /// A struct of nothing but indices stays one value. NVIDIA's compiler then reads each member where it is
  /// needed; it would hold separate numbers in registers from the start.
  void join_indices(std::size_t first, const std::string& path, std::string_view type) {
    const std::span<const argument> members = std::span(list_).subspan(first);
    const auto is_indices = [](const argument& each) { return each.kind == argument::form::indices; };
    if (members.empty() || !std::all_of(members.begin(), members.end(), is_indices)) return;
    argument whole{.path = path, .type = type, .kind = argument::form::indices};
    for (const argument& each : members) {
      whole.words.insert(whole.words.end(), each.words.begin(), each.words.end());
      append(whole.members, whole.members.empty() ? "" : ", ", each.path.substr(path.size() + 1), ' ',
             describe(each));
    }
    list_.resize(first);
    list_.push_back(std::move(whole));
  }

  argument& add(std::string path, std::string_view type, argument::form kind) {
    return list_.emplace_back(argument{.path = std::move(path), .type = type, .kind = kind});
  }

  std::vector<argument>& list_;
};

}  // namespace tenslet::detail
