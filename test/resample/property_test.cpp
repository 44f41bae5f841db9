#include "resample_checks.hpp"

using namespace tenslet;
using namespace support;

namespace {

void check_resample(kernel_trials& trials, std::mt19937& random, resample_mode mode,
                    const resample_parameters& given, const descriptor& from, const descriptor& to,
                    bool with_epilogue = false, bool wide_indices = false) {
  const bool exact_integers =
      mode == resample_mode::nearest && !with_epilogue && reference::is_integer(to.type);
  host_tensor values =
      reference::random_tensor(random, from.type, from.extents, exact_integers ? reference::infinity : 200);
  if (!with_epilogue) values = with_non_finite(random, from.type, values);
  auto [exact, error] = reference::resample(mode, given, values, to.extents);
  epilogue fused;
  if (with_epilogue) {
    std::vector<float> factors;
    while (std::ssize(factors) < to.extents[1])
      factors.push_back(static_cast<float>(draw(random, -4, 4)) / 4);
    const host_tensor addends = reference::random_tensor(random, data_type::i8, to.extents);
    const guarded_tensor addend({data_type::i8, to.layout, to.extents}, addends);
    fused = scale(factors) | add(addend.tensor()) | relu();
    reference::for_each_index(to.extents, [&, &exact = exact](const shape& index) {
      exact[index] =
          std::max<number>(0, exact[index] * factors[static_cast<std::size_t>(index[1])] + addends[index]);
    });
    error += 2 * 0x1p-24L * 500;
  }
  trials.check_each(resample(mode, given, fused), from, values, to, exact, error, wide_indices);
}

}  // namespace

TEST_CASE("every mode follows its definition, for any parameters", "[long]") {
  std::mt19937 random = seeded(2);
  kernel_trials trials;
  for (int round = 0; round < 280; ++round) {
    if (round % 49 == 0) trials.next_turn();
    const resample_mode mode = own_modes[static_cast<std::size_t>(round) % own_modes.size()];
    const shape from{1, 2, draw(random, 1, 12), draw(random, 1, 24)};
    shape to{1, 2, draw(random, 1, 12), draw(random, 1, 24)};
    const resample_parameters given = random_parameters(random, mode, from, to, true);
    // An odd offset keeps all the rounds to a few programs.
    check_resample(trials, random, mode, given, {f32{}, bfyx{}, from, {.offset = 1}},
                   {f32{}, bfyx{}, to, {.offset = 1}});
    if (round % 5 != 0) continue;
    const auto deep = [](const shape& extents) {
      return descriptor{f32{}, byxf{}, {1, 9, extents[2], extents[3]}};
    };
    check_resample(trials, random, mode, given, deep(from), deep(to));
  }
  // Some kernels take only bytes.
  check_resample(trials, random, resample_mode::linear, {}, {u8(), bfyx(), {1, 2, 9, 24}},
                 {f32(), bfyx(), {1, 2, 5, 19}});
  trials.check_every_kernel_ran();
}

TEST_CASE("every resample kernel takes any types, layouts and spacing", "[kernels][long]") {
  std::mt19937 random = seeded(3);
  kernel_trials trials;
  int round = 0;
  for (const layout& from_layout : all_layouts) {
    if (from_layout.rank() > 5) continue;
    const layout to_layout =
        draw(random, 0, 1) == 0 ? from_layout : pick(random, layouts_of_rank(from_layout.rank()));
    const resample_mode mode = round % 3 == 0 ? resample_mode::nearest : pick(random, own_modes);
    shape from{draw(random, 1, 3), pick(random, std::array{1, 3, 19})}, to = from;
    while (from.size() < from_layout.rank())
      from.push_back(draw(random, 2, 9)),
          to.push_back(draw(random, 1, to.size() + 1 == from_layout.rank() ? 19 : 7));
    const resample_parameters given = random_parameters(random, mode, from, to, round % 2 == 0);
    check_resample(trials.next_turn(), random, mode, given,
                   with_random_spacing(random, {pick(random, reference::number_types), from_layout, from}),
                   with_random_spacing(random, {pick(random, reference::number_types), to_layout, to}),
                   round % 4 == 1, round % 5 == 2);
    ++round;
  }
  // Few of the layouts are images.
  check_resample(trials.next_turn(), random, resample_mode::cubic, {}, {u8(), b_fs_yx_fsv4(), {2, 3, 9, 21}},
                 {i16(), bfyx(), {2, 3, 6, 30}}, true);
  trials.check_every_kernel_ran();
}

TEST_CASE("the wide paths of the resample kernels", "[kernels][oclgrind][long]") {
  struct example {
    resample_mode mode;
    descriptor from, to;
    resample_parameters given{};
    bool with_epilogue = false;
  };
  using enum resample_mode;
  const resample_parameters letterbox{.placement = {{3, 0}, {9, 32}}, .fill = {1, 2, 3}};
  std::mt19937 random = seeded(4);
  kernel_trials trials;
  for (const auto& [mode, from, to, given, with_epilogue] : std::vector<example>{
           {nearest, {f16{}, bfyx{}, {2, 2, 5, 20}}, {f16{}, bfyx{}, {2, 2, 21, 48}}, {}, true},
           {nearest, {u8{}, b_fs_yx_fsv16{}, {2, 19, 4, 5}}, {i8{}, b_fs_yx_fsv16{}, {2, 19, 7, 9}}},
           {nearest, {u8{}, byxf{}, {1, 3, 18, 64}}, {u8{}, byxf{}, {1, 3, 15, 32}}, letterbox},
           {linear, {f16{}, byxf{}, {1, 16, 5, 7}}, {f16{}, byxf{}, {1, 16, 19, 11}}, {}, true},
           {linear, {u8{}, byxf{}, {2, 3, 18, 64}}, {f16{}, bfyx{}, {2, 3, 15, 32}}, letterbox, true},
           {linear, {u8{}, byxf{}, {1, 3, 14, 701}}, {u8{}, byxf{}, {1, 3, 9, 468}}},
           {linear, {u8{}, byxf{}, {1, 3, 6, 800}}, {u8{}, byxf{}, {1, 3, 5, 513}}},
           {linear, {u8{}, byxf{}, {2, 3, 6, 20}}, {f16{}, byxf{}, {2, 3, 9, 31}}, {}, true},
           {linear, {u8{}, byxf{}, {1, 3, 50, 480}}, {u8{}, byxf{}, {1, 3, 10, 56}}, {.antialias = true}},
           {linear, {i8{}, bfyx{}, {2, 2, 5, 300}}, {i8{}, bfyx{}, {2, 2, 19, 1101}, {.offset = 5}}},
           {linear, {f16{}, bfzyx{}, {1, 2, 3, 5, 8}}, {f16{}, bfzyx{}, {1, 2, 5, 9, 16}}},
           {linear, {u8{}, byxf{}, {2, 3, 14, 400}}, {u8{}, byxf{}, {2, 3, 9, 266}, {.offset = 3}}},
           {linear, {u8{}, byxf{}, {2, 3, 18, 64}}, {f16{}, byxf{}, {2, 3, 15, 32}}, letterbox, true},
           {linear, {f32{}, bfyx{}, {1, 2, 5, 27}}, {f32{}, bfyx{}, {1, 2, 7, 32}}},
           {cubic, {i8{}, byxf{}, {1, 3, 12, 23}}, {i8{}, byxf{}, {1, 3, 7, 17}}},
           {cubic, {f32{}, bfyx{}, {1, 2, 9, 20}}, {f32{}, bfyx{}, {1, 2, 37, 40}}},
           {nearest, {f16{}, byxf{}, {1, 21, 3, 4}}, {f16{}, byxf{}, {1, 21, 5, 9}}},
           {linear, {u8{}, bfyx{}, {1, 3, 4, 9}}, {bf16{}, b_fs_yx_fsv4{}, {1, 3, 7, 21}}},
           {area, {f16{}, b_fs_yx_fsv16{}, {1, 19, 13, 41}}, {f32{}, b_fs_yx_fsv16{}, {1, 19, 5, 12}}},
       }) {
    check_resample(trials.next_turn(), random, mode, given, from, to, with_epilogue);
  }
  trials.check_every_kernel_ran();
}

TEST_CASE("the margins of a placement need no taps", "[kernels][oclgrind][long]") {
  std::mt19937 random = seeded(5);
  kernel_trials trials;
  const descriptor from{u8(), bfyx(), {1, 1, 5, 1200}}, to{u8(), bfyx(), {1, 1, 4, 600}};
  const resample_parameters given{.placement = {{1, 290}, {2, 2}}, .fill = 9};
  check_resample(trials.next_turn(), random, resample_mode::area, given, from, to);
  CHECK(prepare(test_context(), resample<area>(given), {from}, {to}).scratch_bytes() < 4 * 4 * 1200);
}

TEST_CASE("an input may be smaller than the filter, and a row shorter than a vector",
          "[kernels][oclgrind][long]") {
  std::mt19937 random = seeded(6);
  kernel_trials trials;
  for (const auto& [order, features] : {std::pair(byxf::value, 3), std::pair(byxf::value, 17)}) {
    trials.next_turn().next_turn();
    for (const auto& [height, width] : {std::pair(1, 1), std::pair(3, 2), std::pair(2, 9)}) {
      check_resample(trials, random, resample_mode::cubic, {}, {f32(), order, {2, features, height, width}},
                     {f32(), order, {2, features, 3, width == 2 ? 19 : 5}}, features == 3);
    }
  }
}

TEST_CASE("a narrow row does not take an infinity from the next") {
  constexpr float infinity = std::numeric_limits<float>::infinity();
  const tensor<f32, bfyx> input(test_context(), {2, 1, 1, 1});
  input.write({5, infinity});
  const auto enlarged = evaluate(resample<linear>({.sizes = {2, 2}}), input);
  CHECK(enlarged.batch(0).read() == std::vector<float>(4, 5));
}
