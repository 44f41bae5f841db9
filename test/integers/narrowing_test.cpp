// One law for every operator and kernel: a value is narrowed as `convert<saturate>` narrows it.
#include <tenslet/tenslet.hpp>

#include "support/properties.hpp"

namespace narrowing_tests {

using namespace tenslet;
using namespace support;

namespace {

/// Values of `from` on both sides of every bound of `to`, then random ones of every size.
host_tensor hard_values(std::mt19937& random, data_type from, data_type to, const shape& extents) {
  const reference::type_range room = reference::range_of(to), own = reference::range_of(from);
  host_tensor made = reference::random_tensor(random, from, extents, 0x1p40L);
  for (number& value : made.values)
    value = reference::stored_as(
        from, std::ldexp(value, -static_cast<int>(draw(random, 0, 1) * draw(random, 0, 40))));
  auto next = made.values.begin();
  for (const number bound : {room.lowest, room.highest, own.lowest, own.highest}) {
    for (const number step : {-1.0L, -0.5L, 0.0L, 0.5L, 1.0L})
      *next++ = reference::stored_as(from, std::clamp(bound + step, own.lowest, own.highest));
  }
  return made;
}

/// Each operator gets parameters with which it changes no value, so only the store is left.
void check_narrowing(unsigned seed, data_type from, data_type to, bool every_kernel) {
  INFO(name_of(from) << " to " << name_of(to));
  std::mt19937 random = seeded(seed);
  const shape extents{1, 16, 2, 16};
  const layout order = pick(random, std::array{bfyx::value, byxf::value});
  const descriptor source{from, order, extents}, result{to, order, extents};
  const host_tensor values = hard_values(random, from, to, extents);
  const guarded_tensor input(source, values), zeros(source, host_tensor(extents)), converted(result);
  convert<saturate>(input.tensor(), converted.tensor());
  const host_tensor expected = converted.download();
  check_stored(expected, values, to);

  const auto check = [&](const auto& what, const std::vector<any_tensor>& inputs) {
    const auto check_call = [&](const prepared& call) {
      INFO(call.explain());
      const guarded_tensor output(result);
      call(inputs, output.tensor());
      check_stored(output.download(), expected, to);
    };
    const std::vector<descriptor> sources(inputs.size(), source);
    if (every_kernel) return kernel_trials().for_each(what, sources, {result}, check_call);
    check_call(prepare(test_context(), what, sources, {result}));
  };
  const std::vector<any_tensor> one{input.tensor()};
  check(reorder(), one);
  check(permute({0, 1}), one);
  check(concat(), one);
  check(crop({}), one);
  check(pad({}), one);
  check(reshape(extents), one);
  check(elementwise(binary::sum), {input.tensor(), zeros.tensor()});
  check(pool<maximum>({.window = {1, 1}}), one);
  check(resample<nearest>(), one);
  // The remaining operators compute in f32.
  if (reference::is_integer(from) && size_of(from) > 2) return;
  check(pool<average>({.window = {1, 1}}), one);
  check(resample<linear>(), one);
  const descriptor ones{size_of(from) == 1 ? data_type::i8 : data_type::f32, bfyx{}, {16, 1, 1, 1}};
  check(convolve(guarded_tensor(ones, host_tensor(ones.extents, std::vector<number>(16, 1))).tensor(),
                 {.groups = 16}),
        one);
}

void check_random_pairs(unsigned first_seed, unsigned end_seed, bool every_kernel) {
  for (unsigned seed = first_seed; seed < end_seed; ++seed) {
    std::mt19937 random = seeded(seed);
    const data_type from = pick(random, reference::number_types);
    check_narrowing(seed, from, pick(random, reference::number_types), every_kernel);
  }
}

}  // namespace

TEST_CASE("every operator narrows i16 to u8 as convert<saturate> does", "[oclgrind][long]") {
  check_narrowing(0, i16{}, u8{}, false);
}

TEST_CASE("every operator narrows random pairs of types so", "[long]") {
  check_narrowing(0, i64{}, i32{}, false);
  check_random_pairs(1, 5, false);
}

TEST_CASE("every kernel narrows random pairs of types so", "[.][thorough]") {
  check_random_pairs(5, 17, true);
}

}  // namespace narrowing_tests
