// The geometry of the copies whose items work alone.
#pragma once

#include <tenslet/ops/copy/merged.hpp>
#include <tenslet/plan/read_ahead.hpp>

namespace tenslet::detail {

struct read_ahead_constants {
  TENSLET_CONSTANTS(ptx);
};

/// Gives the launch its items, and returns the stream that it reads ahead. That gains only where a copy has
/// few or scattered loads in flight, and only if its groups follow the input, as a sample of them must show.
inline kernel::input_stream start_items(launch_builder& builder, const merged_copy& copy, const problem& task,
                                        const target& where, const walk& order, std::int64_t group_size,
                                        bool reads_ahead) {
  const std::int64_t groups = builder.items(order.count(), group_size).group_count();
  const input_stream stream(task, where, groups);
  bool in_order = reads_ahead;
  for (std::int64_t sample = 1; in_order && sample < 17; ++sample) {
    const std::int64_t group = groups * sample / 17;
    in_order = stream.is_on_course(group, copy.input.offset_of(order.position_of(group * group_size)));
  }
  // Other copies are spared the trial build.
  const kernel::input_stream made = stream.argument(in_order);
  builder.constants(read_ahead_constants{.ptx = made.groups > 0 && where.takes(instruction_set::addresses)});
  return made;
}

}  // namespace tenslet::detail
