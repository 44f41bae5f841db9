// Plans the kernels of kernels/warp/.
#pragma once

#include <algorithm>
#include <array>
#include <cmath>

#include <tenslet/core/layouts.hpp>
#include <tenslet/kernels/warp/reference_arguments.hpp>
#include <tenslet/kernels/warp/tiles_arguments.hpp>
#include <tenslet/ops/camera/source.hpp>
#include <tenslet/ops/resample/tile.hpp>
#include <tenslet/ops/resample/windows/sampler.hpp>
#include <tenslet/ops/warp/operator.hpp>

namespace tenslet::detail {

TENSLET_INLINE warp_definition::warp_definition(resample_mode mode, const frame_format& format,
                                                warp_parameters given)
    : mode_(mode), format_(format), given_(std::move(given)) {
  if (status valid = validate(format); !valid) fail("warp: ", valid.reason());
}

TENSLET_INLINE std::string warp_definition::parameters() const {
  return text(describe(mode_, {.fill = given_.fill}), ' ', describe(format_), " size ",
              shape{format_.width, format_.height}, " order ", static_cast<int>(given_.order));
}

TENSLET_INLINE status warp_definition::check(const problem& task) const {
  if (status frames = check_frame_input(task, format_, given_.fill); !frames) return frames;
  const descriptor& list = task.inputs.back();
  if (list.type != data_type::f32 || list.layout != bfyx::value || list.extents[0] != format_.count ||
      list.extents[2] < 2 || list.extents[2] > 3 || list.extents[3] != 3) {
    return refuse("the matrices must be f32 bfyx {", format_.count, ", count, 2 or 3, 3}, not ",
                  to_string(list));
  }
  const std::int64_t items = list.extents[0] * list.extents[1];
  if (task.output().extents[0] == items) return {};
  return refuse("there are ", items, " matrices, but the output is ", task.output().extents);
}

TENSLET_INLINE shape warp_definition::output_shape(std::span<const shape> /*inputs*/) const {
  fail("the network decides the output's shape, so pass an output");
}

TENSLET_INLINE resample_job warp_definition::job(const problem& task) const {
  const sampling_rule rule = for_input(rule_of(mode_), task.input().type);
  return {.rule = rule,
          .items = {{}},
          .frame = frame_input_for(task, format_, given_.order, rule),
          .fill = for_four_features(given_.fill.values()),
          .has_fill = true,
          .most_table_bytes = table_limit(task)};
}

namespace for_warp {

struct constants {
  TENSLET_CONSTANTS(perspective);
};

/// Adds the options that both kernels take, and returns the list's argument.
inline kernel::matrix_list add_matrices(launch_builder& launch, const job_sampler& sampler,
                                        const problem& task) {
  const addressing list(task.inputs.back());
  sampler.add_options(launch);
  launch.constants(constants{.perspective = list[axis::y].extent == 3}).fuse(task);
  return {.entries = input_buffer(task.inputs.size() - 1),
          .offset = list.origin(),
          .frame_stride = list[axis::b].stride,
          .matrix_stride = list[axis::f].stride,
          .row_stride = list[axis::y].stride,
          .count = list[axis::f].extent};
}

/// As the function of this name in kernels/warp/positions.cl, but with a margin for that one's roundings.
inline bool is_regular(const warp_matrix& matrix) {
  double determinant = 0, sizes = 0;
  for (std::size_t each = 0; each < 3; ++each) {
    const std::size_t next = (each + 1) % 3, last = (each + 2) % 3;
    const double rising = matrix.divisor[each] * matrix.x[next] * matrix.y[last],
                 falling = matrix.divisor[each] * matrix.x[last] * matrix.y[next];
    determinant += rising - falling, sizes += std::abs(rising) + std::abs(falling);
  }
  return std::abs(determinant) > 0x1p-19 * sizes;
}

}  // namespace for_warp

TENSLET_INLINE planning warp_tiles::plan(const problem& task, const target& where) {
  const resample_job job = task.as<resampler>().job(task);
  if (const std::string_view reason = tile_refusal(job, task, job.fixed_taps()); !reason.empty())
    return decline(reason);
  job_sampler sampler(job, task, 0);
  sampler.allow_subnormal_samples(where.device);
  sampler.allow_vendor_instructions(where);

  detail::plan steps;
  launch_builder launch(steps, where);
  const tile_wish wish{.unit = 1,
                       .team_lanes = std::array{16, 8, 32}[static_cast<std::size_t>(where.variant)],
                       .transposes = false,
                       .length = size_of(task.output().type) == 1 ? 64 : 32};
  window_constants window = window_constants::of(job.fixed_taps());
  window.cuts_words = window.taps > 1 && can_cut_words(job, task, where, true);
  launch.constants(window);
  const kernel::warp_tiles_arguments given{.source = add_source(launch, task, job),
                                           .matrices = for_warp::add_matrices(launch, sampler, task),
                                           .output = add_tiles(launch, task, where, wish),
                                           .fill = job.fill};
  add_images(launch, job).finish(given);
  return steps;
}

TENSLET_INLINE planning warp_reference::plan(const problem& task, const target& where) {
  const resample_job job = task.as<resampler>().job(task);
  const job_sampler sampler(job, task, 0);

  detail::plan steps;
  launch_builder launch(steps, where);
  const kernel::warp_reference_arguments given{.source = add_source(launch, task, job),
                                               .matrices = for_warp::add_matrices(launch, sampler, task),
                                               .output = output_buffer(),
                                               .output_view = kernel_view(task.output()),
                                               .fill = job.fill};
  add_images(launch, job)
      .constants(window_constants::of(job.fixed_taps()))
      .items(stored_count(task.output()))
      .finish(given);
  return steps;
}

}  // namespace tenslet::detail

namespace tenslet {

TENSLET_INLINE std::vector<float> entries_of(const std::vector<warp_matrix>& matrices) {
  const bool are_affine = std::ranges::all_of(
      matrices, [](const warp_matrix& each) { return each.divisor == warp_matrix().divisor; });
  std::vector<float> entries;
  for (std::size_t number = 0; number < matrices.size(); ++number) {
    const warp_matrix& matrix = matrices[number];
    for (const std::array<double, 3>* row : {&matrix.x, &matrix.y, &matrix.divisor}) {
      if (!std::ranges::all_of(*row, [](double entry) { return std::abs(entry) <= 0x1p100; }))
        detail::fail("warp: matrix ", number, " has an entry that is NaN, infinite or beyond 2^100");
      if (std::ranges::all_of(*row, [](double entry) { return std::abs(entry) < 0x1p-100; }))
        detail::fail("warp: matrix ", number, " is singular: it has a row of zeros");
      if (row == &matrix.divisor && are_affine) break;
      for (const double entry : *row) entries.push_back(static_cast<float>(entry));
    }
    if (!detail::for_warp::is_regular(matrix)) detail::fail("warp: matrix ", number, " is singular");
  }
  return entries;
}

}  // namespace tenslet
