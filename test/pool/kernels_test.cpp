// Every pooling kernel against the host, on seeded random problems.
#include "pool_checks.hpp"

using namespace tenslet;
using namespace support;

namespace {

constexpr std::array pooling_modes{pooling::maximum, pooling::average, pooling::average_no_padding};

/// A window of any kind that fits `extents`.
pool_parameters random_window(std::mt19937& random, const shape& extents) {
  const std::int64_t kind = draw(random, 0, 9);
  const std::size_t axes = draw(random, 0, 3) == 0 ? 1 : extents.size() - 2;
  pool_parameters given{.ceil_mode = kind == 2, .global = kind == 0, .adaptive = kind == 1};
  if (kind == 3) given.auto_pad = draw(random, 0, 1) == 0 ? auto_pad::same_upper : auto_pad::same_lower;
  for (std::size_t axis = extents.size() - axes; axis < extents.size() && !given.global; ++axis) {
    if (given.adaptive || kind == 4) given.output_size.push_back(draw(random, 1, extents[axis] + 1));
    if (given.adaptive) continue;
    const std::int64_t dilation = kind == 5 ? draw(random, 1, 3) : 1;
    given.window.push_back(std::min(draw(random, 1, 4), (extents[axis] - 1) / dilation + 1));
    given.stride.push_back(draw(random, 1, 3));
    given.dilation.push_back(dilation);
    if (kind == 3) continue;
    given.pad_begin.push_back(draw(random, 0, 2));
    given.pad_end.push_back(draw(random, 0, 2));
  }
  return given;
}

shape random_image(std::mt19937& random, std::size_t rank, std::int64_t most = 9) {
  shape extents{draw(random, 1, 2), draw(random, 1, 20)};
  while (extents.size() < rank) extents.push_back(draw(random, 1, rank == 4 ? most : most / 2 + 1));
  return extents;
}

}  // namespace

TEST_CASE("pooling takes every layout and type, with any window and spacing", "[kernels][oclgrind][long]") {
  std::mt19937 random = seeded(21);
  kernel_trials trials;
  const auto space = [&](const descriptor& tensor) { return with_random_spacing(random, tensor); };
  std::size_t turn = 0;
  for (const layout& order : all_layouts) {
    if (order.rank() > 5) continue;
    const data_type type = reference::number_types[turn % reference::number_types.size()];
    const pooling mode = pooling_modes[turn % pooling_modes.size()];
    const descriptor to{turn % 4 == 1 ? pick(random, reference::number_types) : type,
                        turn % 4 == 2 ? pick(random, layouts_of_rank(order.rank())) : order};
    // The second round keeps the window, and so most of the programs. Blocks of items make every image 16
    // images.
    shape extents = random_image(random, order.rank(), order.block(axis::b) > 1 ? 3 : 9);
    const pool_parameters given = random_window(random, extents);
    for (int round = 0; round < 2; ++round) {
      if (round == 1 && order.block(axis::b) == 1)
        extents[order.rank() - 1] += draw(random, 1, extents[1] < 6 ? 60 : 9);
      const host_tensor values = reference::random_tensor(
          random, type, extents,
          mode == pooling::maximum ? reference::infinity
                                   : 0x1p40L / (reference::is_integer(type) ? 1 : 0x1p32L));
      check_pooling(trials, mode, given, space({type, order, extents}), values, to, space, turn % 5 == 4);
    }
    ++turn;
    trials.next_turn();
  }
}

TEST_CASE("each form of each pooling kernel takes an epilogue, and zeroes tails",
          "[kernels][oclgrind][long]") {
  struct form {
    pooling mode;
    descriptor from;
    pool_parameters given;
  };
  using enum pooling;
  const std::vector<form> forms{
      {maximum, {f16(), bfzyx(), {1, 2, 4, 5, 32}}, {.window = {2, 2, 2}}},  // Disjoint.
      {average,
       {i8(), bfyx(), {2, 3, 7, 80}},
       {.window = {3, 4}, .stride = {2, 4}, .pad_begin = {1, 0}}},                          // Disjoint bytes.
      {maximum, {u8(), b_fs_yx_fsv16(), {1, 19, 9, 7}}, {{3, 3}, {2, 2}, {1, 1}, {1, 1}}},  // Bytes in pairs.
      {average_no_padding,
       {bf16(), byxf(), {1, 24, 5, 6}},
       {{3, 3}, {1, 1}, {1, 1}, {1, 1}}},  // Vectors that overlap.
      {maximum,
       {f32(), bfyx(), {1, 2, 70, 41}},
       {{9, 9}, {1, 1}, {4, 4}, {4, 4}}},  // Several tiles and bands.
      {average,
       {i8(), b_fs_yx_fsv16(), {1, 19, 9, 11}},
       {{5, 5}, {1, 1}, {2, 2}, {2, 2}}},  // Wide windows of bundles.
      {average, {f16(), bfyx(), {2, 2, 17, 16}}, {{3, 3}, {1, 1}, {1, 1}, {1, 1}}},           // Whole planes.
      {average, {f16(), bfyx(), {2, 3, 17, 23}}, {.output_size = {7, 6}, .adaptive = true}},  // Adaptive.
      {average, {f16(), bfyx(), {3, 20, 7, 7}}, {.global = true}},      // Staged planes.
      {maximum, {i16(), bfyx(), {1, 2, 130, 131}}, {.global = true}}};  // Long windows.
  std::mt19937 random = seeded(23);
  kernel_trials trials;
  for (const auto& [mode, from, given] : forms) {
    const host_tensor values = reference::random_tensor(random, from.type, from.extents, 60);
    const reference::pooled plain = reference::pool(mode, given, values, from.type);
    std::vector<float> addends;
    while (std::ssize(addends) < from.extents[1]) addends.push_back(static_cast<float>(addends.size() + 1));
    host_tensor exact = plain.values;
    reference::for_each_index(exact.extents,
                              [&](const shape& at) { exact[at] += static_cast<number>(at[1] + 1); });
    // The sum is below 128, and is rounded once more.
    trials.next_turn().check_each(pool(mode, given, add(addends)), from, values,
                                  {from.type, from.layout, exact.extents}, exact,
                                  pooling_error(mode, values, plain.most_taps, false) + 0x1p-18L);
  }
  trials.check_every_kernel_ran();
}

TEST_CASE("windows over pixels are whole, cut or empty", "[kernels][oclgrind]") {
  std::mt19937 random = seeded(26);
  const pool_parameters spread{{2, 3}, {1, 2}, {4, 3}, {1, 6}, {2, 2}};
  for (const auto& [mode, type, order, features, given] :
       {std::tuple(pooling::maximum, f16::value, byxf::value, 37,
                   pool_parameters{{3, 3}, {2, 2}, {1, 1}, {1, 1}}),
        std::tuple(pooling::average, u8::value, b_fs_yx_fsv32::value, 35, spread)}) {
    for (const shape& extents : {shape{2, features, 6, 11}, shape{1, features, 1, 1}}) {
      const host_tensor values = reference::random_tensor(random, type, extents, 100);
      const reference::pooled exact = reference::pool(mode, given, values, type);
      const spacing halo{.pad_begin = {0, 0, 1, 2}, .offset = 3};
      const guarded_tensor input({type, order, extents, halo}, values),
          output({type, order, exact.values.extents, halo});
      prepare(pool(mode, given), input.tensor(), output.tensor(), {"pool_many_features"})(input.tensor(),
                                                                                          output.tensor());
      check_stored(output.download(), exact.values, type, 0);
    }
  }
}

TEST_CASE("groups share a long window, and a second launch joins their parts", "[kernels][oclgrind]") {
  std::mt19937 random = seeded(25);
  const descriptor from{i16(), bfyx(), {1, 2, 130, 131}}, to{i16(), bfyx(), {1, 2, 1, 1}};
  const host_tensor values = reference::random_tensor(random, from.type, from.extents, 30000);
  const guarded_tensor input(from, values), output(to);
  const prepared call = prepare_with({"pool_large_windows"}, pool<maximum>({.global = true}), {from}, {to});
  CHECK_THAT(call.explain(), Catch::Matchers::ContainsSubstring("pool_join"));
  call(input.tensor(), output.tensor());
  check_stored(output.download(),
               reference::pool(pooling::maximum, {.global = true}, values, from.type).values, to.type, 0);
}

TEST_CASE("staged planes start and end anywhere, whole or in bands", "[kernels][oclgrind][long]") {
  struct family {
    std::string kernel;
    pooling mode;
    data_type from, to;
    pool_parameters given;
  };
  using enum pooling;
  const std::vector<family> families{
      {"pool_unaligned", average_no_padding, f16(), f32(), {{3, 3}, {1, 1}, {1, 1}, {1, 1}}},
      {"pool_unaligned",
       average,
       u8(),
       u8(),
       {.window = {4, 2}, .stride = {2, 1}, .pad_begin = {1, 0}, .dilation = {1, 2}, .ceil_mode = true}},
      {"pool_adaptive", maximum, i8(), i64(), {.output_size = {7, 30}, .adaptive = true}}};
  // A group has an item for each column, and a small device has few.
  const auto wide = [](std::int64_t columns) {
    return test_context().device().info.maximum_group_size < 256 ? 18 : columns;
  };
  std::mt19937 random = seeded(24);
  for (const auto& [kernel, mode, type, to_type, given] : families) {
    // Whole planes, runs that overlap, a last band that is shorter than a run, and several bands.
    for (const shape& extents : {shape{2, 3, 33, 18}, shape{1, 2, 37, wide(41)}, shape{1, 1, 45, wide(101)},
                                 shape{1, 1, draw(random, 130, 300), 18}}) {
      const auto batch_item = [&] {
        return spacing{.pad_begin = {1, 0, 0, 0}, .pad_end = {1, 0, 0, 0}, .offset = draw(random, 0, 17)};
      };
      const descriptor from{type, bfyx(), extents, batch_item()};
      const host_tensor values = reference::random_tensor(random, type, extents, 100);
      const reference::pooled exact = reference::pool(mode, given, values, type);
      const descriptor to{to_type, bfyx(), exact.values.extents, batch_item()};
      INFO(to_string(from) << " to " << to_string(to));
      const guarded_tensor input(from, values), output(to);
      prepare(pool(mode, given), input.tensor(), output.tensor(), {kernel})(input.tensor(), output.tensor());
      check_stored(output.download(), exact.values, to_type,
                   pooling_error(mode, values, exact.most_taps, reference::is_integer(type)));
    }
  }
}

TEST_CASE("rows of cells run on from plane to plane, and from tile to tile", "[kernels][oclgrind][long]") {
  struct family {
    pooling mode;
    descriptor from;
    data_type to;
    pool_parameters given;
  };
  using enum pooling;
  const std::vector<family> families{
      {maximum, {u8(), bfyx(), {2, 9, 45, 23}}, u8(), {{7, 7}, {2, 2}, {3, 3}, {3, 3}}},
      {maximum,
       {i16(), bfyx(), {1, 2, 7, 611}},
       f32(),
       {.window = {2, 3}, .stride = {3, 1}, .dilation = {2, 2}}},
      {average_no_padding, {i8(), byxf(), {5, 3, 41, 29}}, i8(), {{3, 3}, {2, 2}, {1, 1}, {1, 1}}},
      {average,
       {f16(), bfzyx(), {2, 5, 7, 9, 15}},
       f16(),
       {.window = {3, 2, 3}, .stride = {2, 2, 2}, .pad_begin = {1, 0, 1}, .ceil_mode = true}}};
  std::mt19937 random = seeded(27);
  for (auto [mode, from, to_type, given] : families) {
    from.spacing.offset = draw(random, 0, 17);
    const host_tensor values = reference::random_tensor(random, from.type, from.extents, 255);
    const reference::pooled exact = reference::pool(mode, given, values, from.type);
    const descriptor to{to_type, from.layout, exact.values.extents, {.offset = draw(random, 0, 17)}};
    INFO(to_string(from) << " to " << to_string(to));
    const guarded_tensor input(from, values), output(to);
    prepare_with({"pool_planes", 1}, pool(mode, given), {from}, {to})(input.tensor(), output.tensor());
    check_stored(output.download(), exact.values, to_type,
                 pooling_error(mode, values, exact.most_taps, reference::is_integer(from.type)));
  }
}

TEST_CASE("averages of bytes round ties to even, in windows of every size up to 256", "[kernels][long]") {
  std::mt19937 random = seeded(28);
  const pool_parameters every_size{{16, 16}, {1, 1}, {15, 15}, {15, 15}};
  kernel_trials trials;
  for (const data_type type : {u8::value, i8::value}) {
    const descriptor from{type, byxf(), {1, 16, 16, 16}};
    host_tensor values = reference::random_tensor(random, type, from.extents, 255);
    // The greatest sums: one feature alternates between the two highest values.
    const number highest = type == u8() ? 255 : 127;
    reference::for_each_index(from.extents, [&](const shape& at) {
      if (at[1] == 0) values[at] = highest - static_cast<number>(at[3] % 2);
    });
    check_pooling(trials, pooling::average_no_padding, every_size, from, values, from, std::identity());
  }
}

TEST_CASE("the argmax has a type and a layout of its own", "[kernels][oclgrind][long]") {
  std::mt19937 random = seeded(22);
  kernel_trials trials;
  const std::vector<std::array<descriptor, 2>> forms{{{{f32(), bfyx()}, {i64(), bfyx()}}},
                                                     {{{f16(), b_fs_yx_fsv16()}, {i32(), b_fs_yx_fsv16()}}},
                                                     {{{u8(), byxf()}, {i32(), b_fs_yx_fsv4()}}},
                                                     {{{i64(), bfzyx()}, {i32(), bfzyx()}}}};
  for (const auto& form : forms) {
    const auto sized = [&](const descriptor& tensor, const shape& extents) {
      return with_random_spacing(random, {tensor.type, tensor.layout, extents});
    };
    for (int round = 0; round < 2; ++round) {
      const descriptor from = sized(form[0], random_image(random, form[0].layout.rank()));
      const pool_parameters given = random_window(random, from.extents);
      host_tensor values = reference::random_tensor(random, from.type, from.extents, 3);
      for (number& value : values.values) value = std::round(value);  // Makes ties.
      const reference::pooled exact = reference::pool(pooling::maximum, given, values, from.type);
      const std::vector outputs{sized(form[0], exact.values.extents), sized(form[1], exact.values.extents)};
      const guarded_tensor input(from, values);
      trials.for_each(pool_with_argmax(given), {from}, outputs, [&](const prepared& call) {
        const guarded_tensor greatest(outputs[0]), argmax(outputs[1]);
        call(input.tensor(), {greatest.tensor(), argmax.tensor()});
        check_stored(greatest.download(), exact.values, from.type);
        check_stored(argmax.download(), exact.argmax, form[1].type);
      });
    }
  }
}
