#include "rows/rows_checks.hpp"

using namespace rows_tests;

namespace {

void check_top_k(kernel_trials& trials, const descriptor& from, const host_tensor& values,
                 const top_k_parameters& given, descriptor indices) {
  const auto what = top_k(given);
  indices.extents = output_shape(what, from.extents);
  const descriptor to{from.type, from.layout, indices.extents};
  const auto expected = [&](bool positions) {
    return reference::by_rows(values, box_along({given.axis}, from.extents),
                              box_along({given.axis}, to.extents), [&](const row& line) {
                                return reference::mapped(
                                    reference::ranking_of(line, given.smallest), [&](number at) {
                                      return positions ? at : line[static_cast<std::size_t>(at)];
                                    });
                              });
  };
  const guarded_tensor input(from, values);
  trials.for_each(what, {from}, {to, indices}, [&](const prepared& call) {
    const guarded_tensor best(to), places(indices);
    call(input.tensor(), {best.tensor(), places.tensor()});
    check_stored(best.download(), expected(false), to.type);
    check_stored(places.download(), expected(true), indices.type);
  });
}

}  // namespace

TEST_CASE("top_k sorts, and gives ties to the lower position", "[kernels][oclgrind]") {
  std::mt19937 random = seeded(1);
  kernel_trials trials;
  const descriptor lines{f32{}, bfyx{}, {1, 1, 2, 300}};
  host_tensor values = reference::random_tensor(random, i8{}, lines.extents, 20);
  values.values[5] = values.values[280] = not_a_number;
  values.values[9] = infinity, values.values[10] = -infinity, values.values[11] = -0.0L;
  for (const std::int64_t count : {1, 160, 300})
    check_top_k(trials, lines, values, {count, 3}, {i64{}, bfyx{}});
  trials.check_every_kernel_ran();
}

TEST_CASE("top_k takes the least of any i64, in any layout", "[kernels][oclgrind][long]") {
  std::mt19937 random = seeded(2);
  kernel_trials trials;
  const descriptor blocked = with_random_spacing(random, {i64{}, b_fs_yx_fsv4{}, {2, 19, 3, 2}});
  host_tensor values = reference::random_tensor(random, i64{}, blocked.extents, infinity);
  for (std::size_t each = 0; each < values.values.size(); each += 5)
    values.values[each] = -0x1p63L + static_cast<number>(each % 3);
  check_top_k(trials, blocked, values, {5, 1, true}, {i32{}, bf8_xy16{}});
}
