// What the planners of all pooling kernels share.
#pragma once

#include <algorithm>

#include <tenslet/kernels/pool/geometry.hpp>
#include <tenslet/ops/pool/definition.hpp>
#include <tenslet/ops/pool/geometry.hpp>
#include <tenslet/plan/alignment.hpp>
#include <tenslet/plan/banks.hpp>
#include <tenslet/plan/transfer.hpp>
#include <tenslet/plan/unrolled_windows.hpp>
#include <tenslet/plan/walk.hpp>

namespace tenslet::detail {

/// See kernels/pool/windows.cl.
struct pool_window_constants {
  TENSLET_CONSTANTS(mode, adaptive);
};

/// See kernels/pool/partial.cl.
struct pool_partial_constants {
  TENSLET_CONSTANTS(wide_sums, byte_sums, long_sums, packed, ptx, argmax);
};

/// Cuts `all` into as few equal pieces of at most `most` as it can, and returns their size. 100 in pieces of
/// at most 64 gives 50.
constexpr std::int64_t balanced(std::int64_t all, std::int64_t most) {
  return ceil_divide(all, ceil_divide(all, std::max<std::int64_t>(most, 1)));
}

/// A pooling while it is being planned. The planner may change `options` before it starts a launch.
struct pool_launch {
  /// So many bytes add up within 16 bits.
  static constexpr std::int64_t longest_byte_sum = 256;
  /// A plain float sum of n terms is off by at most n / 2 roundings of the result. Longer ones are carried.
  static constexpr std::int64_t longest_plain_sum = 256;
  /// The local memory that a driver may need for itself.
  static constexpr std::int64_t reserved_local_bytes = 64;

  const problem& task;
  const target& where;
  const pool_definition& definition;
  pool_geometry windows;
  addressing from, to;
  /// The output's extents with its block tails.
  coordinate stored;
  kernel::view input_view, output_view;
  pool_partial_constants options{};
  plan steps{};

  pool_launch(const problem& given, const target& planned_for)
      : task(given),
        where(planned_for),
        definition(given.as<pool_definition>()),
        windows(definition.geometry(given)),
        from(given.input()),
        to(given.output()),
        stored(to.stored_extents()),
        input_view(kernel_view(given.input())),
        output_view(kernel_view(given.output())) {
    // Sums of small integers stay in 32 bits as long as twice the largest possible sum fits there.
    options.wide_sums = !is_maximum() && !is_float(task.input().type) &&
                        (input_bytes() > 2 || windows.taps() >= std::int64_t{1} << (30 - 8 * input_bytes()));
    options.byte_sums = !is_maximum() && input_bytes() == 1 && windows.taps() <= longest_byte_sum;
    options.long_sums = !is_maximum() && is_float(task.input().type) && windows.taps() > longest_plain_sum;
  }

  bool is_maximum() const { return definition.mode() == static_cast<int>(pooling::maximum); }
  bool slides_without_argmax() const { return definition.slides() && !definition.has_argmax(); }
  /// Whether a program for its own shape is worth the time to build, and the groups of large tiles fill a
  /// GPU.
  bool is_large() const { return element_count(task.input().extents) >= 1 << 22; }
  int input_bytes() const { return size_of(task.input().type); }
  std::int64_t stored_features() const { return stored[slot(axis::f)]; }
  std::int64_t usable_local_bytes() const { return where.device.local_memory_bytes - reserved_local_bytes; }

  /// At least the size of a kernel's `partial`.
  std::int64_t partial_bytes() const {
    if (is_maximum()) return options.packed ? input_bytes() : std::max(input_bytes(), 4);
    return input_bytes() == 8 ? 16 : options.wide_sums ? 8 : 4;
  }

  /// May cost a trial build, so a planner calls it only once it has taken the problem.
  void use_vendor_instructions() { options.ptx = where.takes(instruction_set::maxima); }

  /// Whether items can load and store aligned runs of `width` features, where both tensors have features
  /// innermost. Loads may reach into a block tail.
  bool has_feature_runs(std::int64_t width) const {
    return from[axis::f].stored() % width == 0 && to[axis::f].stored() % width == 0 &&
           runs_are_aligned(task.input(), width) && runs_are_aligned(task.output(), width);
  }

  /// If one window covers all pixels, and those are evenly spaced, presents them as one long column: a 7 by 7
  /// window becomes 49 by 1. Otherwise changes nothing, and returns false.
  bool flatten_whole_window() {
    std::int64_t length = 1;
    for (std::size_t each = 3; each-- > 0;) {
      const pool_axis& along = windows.axes[each];
      const bool whole =
          along.output == 1 && along.window == along.input && along.dilation == 1 && along.pad_begin == 0;
      if (!whole || (along.input > 1 &&
                     from[tensor_axes[slot(axis::z) + each]].stride != length * from[axis::x].stride))
        return false;
      length *= along.input;
    }
    windows = {};
    windows.axes[1] = {{.input = length, .output = 1, .window = length, .stride = length}};
    input_view.strides.stride[slot(axis::y)] = from[axis::x].stride;
    return true;
  }

  /// Starts a launch that writes the first output, with its epilogue and the options that all kernels read.
  launch_builder start() {
    for (const pool_axis& along : windows.axes) {
      const std::int64_t reach = capped_product(along.output, along.adaptive ? along.input : along.stride);
      steps.wide_indices =
          steps.wide_indices || reach + along.span() + along.pad_begin + along.pad_end > INT32_MAX / 2;
    }
    launch_builder builder(steps, where);
    builder.constants(window_constants())
        .constants(options)
        .constants(saturating_transfer(task.input().type, task.output().type))
        .fuse(task);
    return builder;
  }

  pool_window_constants window_constants() const {
    return {.mode = definition.mode(), .adaptive = windows.is_adaptive()};
  }

  unrolled_window_constants unrolled_constants() const { return unrolled(windows.y(), windows.x()); }

  kernel::pool_geometry windows_argument() const {
    const auto argument_of = [](const pool_axis& along) {
      return kernel::pool_axis{.input = along.input,
                               .output = along.output,
                               .window = along.window,
                               .stride = along.stride,
                               .dilation = along.dilation,
                               .pad_begin = along.pad_begin,
                               .pad_end = along.pad_end,
                               .adaptive = along.adaptive};
    };
    return {.z = argument_of(windows.z()), .y = argument_of(windows.y()), .x = argument_of(windows.x())};
  }
};

}  // namespace tenslet::detail
