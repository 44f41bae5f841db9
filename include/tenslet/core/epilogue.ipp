#pragma once

#include <cmath>

#include <tenslet/core/addressing.hpp>
#include <tenslet/core/epilogue.hpp>
#include <tenslet/core/float_environment.hpp>

namespace tenslet {

TENSLET_INLINE operand::operand(const detail::bound_tensor& tensor)
    : tensor_(std::make_shared<detail::bound_tensor>(tensor)) {}
TENSLET_INLINE operand::operand(const operand& other) = default;
TENSLET_INLINE operand& operand::operator=(const operand& other) = default;
TENSLET_INLINE operand::operand(operand&& other) noexcept = default;
TENSLET_INLINE operand& operand::operator=(operand&& other) noexcept = default;
TENSLET_INLINE operand::~operand() = default;

TENSLET_INLINE std::optional<detail::integer_range> operand::range() const {
  return tensor_ ? detail::range_of(tensor_->descriptor.type) : range_;
}

TENSLET_INLINE void operand::append_integer(std::int64_t value) {
  keep(static_cast<float>(value), value, static_cast<double>(value));
}

TENSLET_INLINE void operand::append_real(float value) {
  const detail::default_float_environment environment;
  append_real(static_cast<double>(value));
}

TENSLET_INLINE void operand::append_real(double value) {
  const detail::default_float_environment environment;
  const auto rounded = static_cast<float>(value);
  if (value != std::floor(value)) return keep(rounded, 0, std::nullopt);
  if (value < -0x1p63) return keep(rounded, INT64_MIN, -HUGE_VAL);
  if (value >= 0x1p63) return keep(rounded, INT64_MAX, HUGE_VAL);
  keep(rounded, static_cast<std::int64_t>(value), value);
}

TENSLET_INLINE void operand::keep(float rounded, std::int64_t integer, std::optional<double> bound) {
  const auto own = bound ? std::optional(detail::integer_range{*bound, *bound}) : std::nullopt;
  range_ = values_.empty() ? own : detail::joined(range_, own);
  values_.push_back(rounded);
  integers_.push_back(integer);
}

TENSLET_INLINE epilogue::epilogue() = default;
TENSLET_INLINE epilogue::epilogue(detail::step only) { steps_.push_back(std::move(only)); }
TENSLET_INLINE epilogue::epilogue(const epilogue& other) = default;
TENSLET_INLINE epilogue& epilogue::operator=(const epilogue& other) = default;
TENSLET_INLINE epilogue::epilogue(epilogue&& other) noexcept = default;
TENSLET_INLINE epilogue& epilogue::operator=(epilogue&& other) noexcept = default;
TENSLET_INLINE epilogue::~epilogue() = default;

TENSLET_INLINE epilogue operator|(epilogue first, const epilogue& then) {
  for (const detail::step& next : then.steps_) first.steps_.push_back(next);
  return first;
}

}  // namespace tenslet

namespace tenslet::detail {

TENSLET_INLINE std::vector<const bound_tensor*> tensors_of(const epilogue& chain) {
  std::vector<const bound_tensor*> tensors;
  for (const step& each : chain.steps()) {
    for (const operand& value : each.operands) {
      if (value.tensor() != nullptr) tensors.push_back(value.tensor());
    }
  }
  return tensors;
}

inline status check_operand(const operand& value, const shape& output) {
  if (value.tensor() == nullptr) {
    const auto count = static_cast<std::int64_t>(value.values().size());
    if (count == 1 || count == output[1]) return {};
    return refuse("a list of ", count, " values does not match the output's ", output[1], " features");
  }
  const descriptor& tensor = value.tensor()->descriptor;
  if (status valid = validate(tensor); !valid) return valid;
  const coordinate own = on_all_axes(tensor.extents, 1), wanted = on_all_axes(output, 1);
  for (std::size_t each = 0; each < own.size(); ++each) {
    if (own[each] != 1 && own[each] != wanted[each]) {
      return refuse("extents ", tensor.extents, " do not broadcast to the output's ", output);
    }
  }
  return {};
}

TENSLET_INLINE status check_epilogue(const epilogue& chain, const shape& output) {
  if (chain.steps().size() > epilogue::maximum_steps ||
      tensors_of(chain).size() > epilogue::maximum_tensors) {
    return refuse("an epilogue has at most ", epilogue::maximum_steps, " steps and ",
                  epilogue::maximum_tensors, " tensors; this one has ", chain.steps().size(), " and ",
                  tensors_of(chain).size());
  }
  for (const step& each : chain.steps()) {
    for (const operand& value : each.operands) {
      if (status fits = check_operand(value, output); !fits) {
        return refuse("epilogue step ", each.name, ": ", fits.reason());
      }
    }
  }
  return {};
}

TENSLET_INLINE std::string describe(const epilogue& chain) {
  std::string line;
  for (const step& each : chain.steps()) {
    append(line, line.empty() ? "" : " | ", each.name, '(');
    for (const operand& value : each.operands) {
      if (&value != each.operands.data()) line += ", ";
      line += value.tensor() != nullptr ? to_string(value.tensor()->descriptor)
              : value.is_scalar()       ? "scalar"
                                        : "list";
    }
    line += ')';
  }
  return line;
}

}  // namespace tenslet::detail
