#include "reference/elementwise.hpp"
#include "rows/rows_checks.hpp"

using namespace rows_tests;

namespace {

/// Every pair of the numbers, through broadcasting both sides.
void check_all_pairs(kernel_trials& trials, binary function, data_type type, const row& numbers,
                     overflow policy = overflow::saturate) {
  const std::int64_t count = std::ssize(numbers);
  const host_tensor a({1, 1, count, 1}, numbers), b({1, 1, 1, count}, numbers);
  const data_type to =
      function >= binary::equal && function <= binary::logical_xor ? data_type::boolean : type;
  const host_tensor exact = reference::tabulated({1, 1, count, count}, [&](const shape& index) {
    const number result = reference::combined(function, a[index], b[index], is_integer(type));
    return policy == overflow::wrap ? reference::wrapped(type, result) : result;
  });
  // OpenCL allows `pow` 16 units in the last place.
  const number error =
      function == binary::power && !is_integer(type) ? 16 * 0x1p-23L * exact.largest_magnitude() : 0;
  trials.check_each(elementwise(function, policy), {{type, bfyx{}, a.extents}, {type, bfyx{}, b.extents}},
                    {a, b}, {to, bfyx{}, exact.extents}, exact, error);
}

const row hard_integers{-0x1p63L, -7, -2, -1, 0, 1, 2, 3, 63, 64, 0x1p63L - 2, 0x1p63L - 1};
const row hard_floats{-infinity, -3, -0.5, 0, 1, 2.5, infinity, not_a_number};

}  // namespace

TEST_CASE("element-wise operations broadcast either side, in any layouts", "[kernels][oclgrind]") {
  std::mt19937 random = seeded(4);
  kernel_trials trials;
  const shape whole{2, 5, 3, 4};
  const auto check_function = [&](binary function, data_type type, const shape& left, const shape& right) {
    const host_tensor a = reference::random_tensor(random, type, left, 0x1p30L),
                      b = reference::random_tensor(random, type, right, 300);
    const host_tensor exact = reference::tabulated(whole, [&](const shape& index) {
      return reference::combined(function, a[index], b[index], is_integer(type));
    });
    trials.next_turn().check_each(elementwise(function), {{type, byxf{}, left}, {type, bfyx{}, right}},
                                  {a, b}, {type, b_fs_yx_fsv4{}, whole}, exact);
  };
  check_function(binary::difference, f32{}, {1, 5, 1, 4}, whole);
  check_function(binary::product, i32{}, {2, 1, 3, 4}, {1, 5, 1, 1});
  check_function(binary::quotient, i32{}, whole, whole);
  trials.check_every_kernel_ran();
}

TEST_CASE("functions of integers are exact at the ends of i64", "[kernels][oclgrind][long]") {
  kernel_trials trials;
  trials.next_turn();
  for (const binary function : {binary::power, binary::modulo, binary::less, binary::shift_left})
    check_all_pairs(trials, function, i64{}, hard_integers);
  check_all_pairs(trials, binary::product, i8{}, {-128, -1, 3, 127}, overflow::wrap);
}

TEST_CASE("functions of floats take infinities and NaN", "[kernels][long]") {
  kernel_trials trials;
  trials.next_turn();
  for (const binary function : {binary::modulo, binary::not_equal})
    check_all_pairs(trials, function, f32{}, hard_floats);
}

TEST_CASE("every function takes every hard pair", "[.][kernels][thorough]") {
  kernel_trials trials;
  for (int each = 0; each <= static_cast<int>(binary::shift_right); ++each) {
    const auto function = static_cast<binary>(each);
    check_all_pairs(trials, function, i64{}, hard_integers);
    check_all_pairs(trials, function, i8{}, {-128, -3, -1, 0, 1, 2, 7}, overflow::wrap);
    if (function < binary::bit_and) check_all_pairs(trials, function, f32{}, hard_floats);
  }
}

TEST_CASE("where broadcasts all three inputs, and moves every i64 exactly", "[kernels][oclgrind]") {
  std::mt19937 random = seeded(5);
  kernel_trials trials;
  const std::vector<descriptor> from{{boolean{}, bfyx{}, {2, 1, 3, 37}},
                                     {i64{}, bfyx{}, {2, 5, 3, 37}, {.offset = 1}},
                                     {i8{}, byxf{}, {1, 5, 1, 1}}};
  std::vector<host_tensor> values;
  values.reserve(from.size());
  for (const descriptor& each : from)
    values.push_back(reference::random_tensor(random, each.type, each.extents, infinity));
  const host_tensor exact = reference::tabulated(
      from[1].extents, [&](const shape& index) { return values[values[0][index] != 0 ? 1 : 2][index]; });
  trials.check_each(where(), from, values, {i64{}, bfyx{}, exact.extents}, exact);
  trials.check_every_kernel_ran();
}

TEST_CASE("every number but 0 becomes true", "[.][kernels][thorough]") {
  kernel_trials trials;
  for (const auto& [type, numbers] :
       {std::pair{data_type::f32, row{0, -0.0L, 0.25, -3, 256, 0x1p-140L, not_a_number}},
        std::pair{data_type::i64, row{0, 1, -1, 256, 0x1p32L, -0x1p63L}}}) {
    const trial each = listed_trial(trials, type, {numbers});
    trials.check_each(reorder(), each.from, each.values, {boolean{}, bfyx{}, each.from.extents}, each.values);
  }
}

TEST_CASE("where takes any layouts, spacing and broadcasting", "[.][kernels][thorough]") {
  std::mt19937 random = seeded(6);
  kernel_trials trials;
  for (int turn = 0; turn < 40; ++turn) {
    const descriptor to = random_tensor_form(random, 2000);
    std::vector<descriptor> from;
    std::vector<host_tensor> values;
    for (const data_type type : {data_type::boolean, to.type, pick(random, all_data_types)}) {
      descriptor each{type,
                      draw(random, 0, 2) == 0 ? pick(random, layouts_of_rank(to.layout.rank())) : to.layout,
                      to.extents};
      for (std::size_t axis = 0; from.size() != 1 && axis < to.extents.size(); ++axis)
        each.extents[axis] = pick(random, std::array<std::int64_t, 2>{1, to.extents[axis]});
      from.push_back(with_random_spacing(random, each));
      values.push_back(reference::random_tensor(random, type, each.extents));
    }
    const auto chosen = [&](const shape& index) { return values[values[0][index] != 0 ? 1 : 2][index]; };
    trials.check_each(where(), from, values, to, reference::tabulated(to.extents, chosen));
  }
}
