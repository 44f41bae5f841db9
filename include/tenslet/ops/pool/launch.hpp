// What the launches of all pooling kernels share.
#pragma once

#include <algorithm>
#include <string>

#include <tenslet/ops/pool/definition.hpp>
#include <tenslet/plan/alignment.hpp>
#include <tenslet/plan/candidate.hpp>
#include <tenslet/plan/positional.hpp>
#include <tenslet/plan/transfer.hpp>
#include <tenslet/plan/walk.hpp>

namespace tenslet::detail {

/// See kernels/pool/windows.cl and partial.cl.
struct pool_constants {
  TENSLET_CONSTANTS(mode, adaptive, wide_sums, long_sums, packed, ptx, argmax);
};

/// The size of the pieces if `all` is cut into as few equal ones as `most` allows.
constexpr std::int64_t balanced(std::int64_t all, std::int64_t most) {
  return ceil_divide(all, ceil_divide(all, std::max<std::int64_t>(most, 1)));
}

/// The most input positions from the start of the first of `count` windows to the end of the last.
constexpr std::int64_t span_of(const pool_axis& along, std::int64_t count) {
  return along.adaptive ? count * along.input / along.output + 2 : (count - 1) * along.stride + along.span();
}

/// A pooling on its way to a launch. A planner may change the options, and how the input is addressed.
struct pool_launch {
  const problem& task;
  pool_geometry windows;
  addressing from, to;
  coordinate stored;
  pool_constants options;
  indices input_view;
  plan steps{};

  [[gnu::noinline]] pool_launch(const pool_definition& pool, const problem& given)
      : task(given),
        windows(pool.geometry(given)),
        from(given.input()),
        to(given.output()),
        stored(to.stored_extents()),
        options{pool.mode(), windows.is_adaptive(), false, false, false, false, false},
        input_view(view_words(given.input())) {
    // Sums of small integers stay in 32 bits as long as twice their size does.
    options.wide_sums = !is_maximum() && !is_float(task.input().type) &&
                        (input_bytes() > 2 || windows.taps() >= std::int64_t{1} << (30 - 8 * input_bytes()));
    // The partial sums of n floats average half the whole, so the error is at most n / 2 roundings.
    options.long_sums = !is_maximum() && is_float(task.input().type) && windows.taps() > 256;
  }

  bool is_maximum() const { return options.mode == static_cast<int>(pooling::maximum); }
  int input_bytes() const { return size_of(task.input().type); }

  /// At least the size of a kernel's `partial`.
  std::int64_t partial_bytes() const {
    if (is_maximum()) return options.packed ? input_bytes() : std::max(input_bytes(), 4);
    return input_bytes() == 8 ? 16 : options.wide_sums ? 8 : 4;
  }

  void use_vendor_instructions(const target& where) { options.ptx = where.takes(instruction_set::maxima); }

  /// Whether items can load, and store, aligned runs of `width` features, which both tensors have innermost.
  /// Loads may reach into a block tail.
  [[gnu::noinline]] bool has_feature_runs(std::int64_t width) const {
    return from[axis::f].stored() % width == 0 && to[axis::f].stored() % width == 0 &&
           runs_are_aligned(task.input(), width) && runs_are_aligned(task.output(), width);
  }

  /// If there is one window, over evenly spaced pixels, presents them as one long column.
  [[gnu::noinline]] bool flatten_whole_window() {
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
    windows.axes[1] = {{length, 1, length, length}};
    input_view[1 + slot(axis::y)] = from[axis::x].stride;
    return true;
  }

  /// Starts a launch with the arguments `input`, `input_view`, `output`, `output_view` and `windows`.
  [[gnu::noinline]] positional_builder start(std::string_view kernel,
                                             std::initializer_list<std::string_view> files,
                                             std::size_t output = 0) {
    indices words;
    for (const pool_axis& along : windows.axes) {
      words.insert(words.end(), {along.input, along.output, along.window, along.stride, along.dilation,
                                 along.pad_begin, along.pad_end, along.adaptive ? 1 : 0});
      const std::int64_t reach = capped_product(along.output, along.adaptive ? along.input : along.stride);
      steps.wide_indices =
          steps.wide_indices || reach + along.span() + along.pad_begin + along.pad_end > INT32_MAX / 2;
    }
    std::string source =
        text(sources::common_transfer, sources::common_sums, sources::pool_windows, sources::pool_partial);
    for (const std::string_view file : files) source += file;
    positional_builder builder(steps, kernel, {source});
    builder.constants(options)
        .constants(saturating_transfer(task.input().type, task.outputs[output].type))
        .declare("input", {task.input().type, task.input().layout})
        .buffer("input", input_buffer())
        .numbers("view", "input_view", input_view)
        .tensor("output", output_buffer(output), task.outputs[output])
        .numbers("pool_geometry", "windows", words);
    return builder;
  }
};

/// What the tuned poolings have in common.
struct strided_pool_kernel : kernel_defaults {
  static constexpr std::string_view refusal(const signature& tags) {
    for (const axis which : {axis::z, axis::y, axis::x, axis::plane}) {
      if (tags.input.layout.block(which) > 1 || tags.output.layout.block(which) > 1)
        return "needs spatial axes without blocks";
    }
    return {};
  }

  /// The features in one load, and in at most two stores, where both tensors have them innermost.
  static constexpr int feature_run(const signature& tags) {
    if (tags.input.innermost() != axis::f || tags.output.innermost() != axis::f) return 1;
    std::int64_t width = std::min(16 / tags.input.bytes(), 32 / tags.output.bytes());
    for (const int block : {tags.input.layout.block(axis::f), tags.output.layout.block(axis::f)}) {
      if (block > 1) width = power_of_two_in(block, width);
    }
    return static_cast<int>(width);
  }
};

}  // namespace tenslet::detail
