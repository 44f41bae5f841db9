// copy_stretches on tensors of several tiles, which the random problems are too small for.
#include "copy_checks.hpp"

using namespace tenslet;
using namespace support;

namespace {

/// Returns the plan.
template <class Operation>
std::string check_stretches(const Operation& what, const descriptor& from, const host_tensor& values,
                            const descriptor& to, const host_tensor& exact, bool wide_indices = false) {
  INFO(to_string(from) << " to " << to_string(to));
  const guarded_tensor input(from, values), output(to);
  const prepared call = prepare_with({"copy_stretches", 1, wide_indices}, what, {from}, {to});
  call(input.tensor(), output.tensor());
  check_stored(output.download(), exact, to.type);
  return call.explain();
}

}  // namespace

TEST_CASE("tiles of stretches meet at any alignment", "[kernels][oclgrind][long]") {
  struct transposition {
    data_type type;
    shape extents, order;
    bool overlaps;
  };
  const std::vector<transposition> all{{u8(), {1, 1, 1001, 37}, {0, 1, 3, 2}, true},
                                       {u8(), {19, 3, 34, 13}, {3, 1, 2, 0}, false},
                                       {u8(), {1, 5, 23, 131}, {0, 2, 1, 3}, false},
                                       {f32(), {1, 1, 401, 23}, {0, 1, 3, 2}, true}};
  std::mt19937 random = seeded(4);
  for (const auto& [type, extents, order, overlaps] : all) {
    const host_tensor values = reference::random_tensor(random, type, extents, reference::infinity);
    const host_tensor exact = permuted(values, order);
    const std::string plan =
        check_stretches(permute(order), {type, bfyx(), extents, {.offset = draw(random, 0, 31)}}, values,
                        {type, bfyx(), exact.extents, {.offset = draw(random, 0, 31)}}, exact, type == f32());
    if (overlaps) CHECK_THAT(plan, Catch::Matchers::ContainsSubstring("overlaps 1"));
  }
}

TEST_CASE("stretches leave padding alone, and split ragged blocks off", "[kernels][oclgrind][long]") {
  std::mt19937 random = seeded(5);
  const shape extents{17, 21, 3, 13};
  const host_tensor values = reference::random_tensor(random, u8(), extents, 100);
  std::vector<float> means;
  while (std::ssize(means) < extents[1]) means.push_back(static_cast<float>(means.size()));
  host_tensor exact = values;
  reference::for_each_index(extents, [&](const shape& at) { exact[at] -= static_cast<number>(at[1]); });
  const spacing halo{.pad_begin = {0, 0, 1, 2}, .pad_end = {0, 0, 0, 1}};
  check_stretches(reorder({.mean = means}), {u8(), bs_fs_yx_bsv16_fsv16(), extents}, values,
                  {i16(), bfyx(), extents, halo}, exact);
  check_stretches(reorder({.mean = means}), {u8(), yxfb(), extents}, values,
                  {i8(), b_fs_yx_fsv4(), extents, halo}, exact);
}
