// Resample: its rules, and its shape.
#pragma once

#include <optional>
#include <string>

#include <tenslet/ops/resample/parameters.hpp>
#include <tenslet/plan/problem.hpp>

namespace tenslet::detail {

/// See job.hpp.
struct resample_job;

/// An operator that the resample kernels serve.
class resampler : public definition {
public:
  virtual resample_job job(const problem& task) const = 0;
};

class resample_definition : public resampler {
public:
  resample_definition(resample_mode mode, const resample_parameters& given);

  static constexpr std::string_view refusal(const signature& tags) {
    return tags.input.layout.rank() > 5 || tags.output.layout.rank() > 5
               ? "a tensor has at most 3 spatial axes here"
               : "";
  }

  operator_traits traits() const override { return {.layouts = layout_need::strictly_shared}; }
  std::string_view name() const override { return "resample"; }
  int mode() const override { return static_cast<int>(mode_); }

  std::string parameters() const override;
  status check(const problem& task) const override;
  shape output_shape(std::span<const shape> inputs) const override;
  std::optional<integer_range> integer_results(const problem& task) const override;
  resample_job job(const problem& task) const override;

private:
  bool shows_fill() const;
  /// The extent of the axis `from_end` places before x, with its pads.
  std::int64_t padded(std::int64_t extent, std::size_t from_end) const;
  status check_parameters(std::size_t rank) const;

  resample_mode mode_;
  resample_parameters given_;
};

}  // namespace tenslet::detail

#ifndef TENSLET_COMPILED
#include <tenslet/ops/resample/definition.ipp>
#endif
