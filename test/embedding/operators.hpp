// One example of each operator, at any size, for the laws that all of them must keep.
#pragma once

#include <functional>
#include <string>
#include <vector>

#include <tenslet/tenslet.hpp>

namespace support {

using namespace tenslet;

/// An operation with the descriptors of its tensors.
struct job {
  template <class Operator, int Mode>
  job(const operation<Operator, Mode>& operation, std::vector<descriptor> from, const descriptor& to)
      : what(operation.request()), inputs(std::move(from)), output(to) {}

  /// The output has the input's layout, and the shape that the operation gives it.
  template <class Operator, int Mode>
  job(const operation<Operator, Mode>& operation, const descriptor& from)
      : job(operation, {from}, {f16(), from.layout, output_shape(operation, from.extents)}) {}

  detail::problem task() const { return what.on(inputs, {output}); }
  prepared prepare(const context& owner, const kernel_choice& choice = {}) const {
    return {owner, what, inputs, {output}, choice};
  }

  detail::request what;
  std::vector<descriptor> inputs;
  descriptor output;
};

/// Every output is f16, and treats each item of the batch alike.
struct operator_example {
  std::string name;
  /// From the input's extents. Some operations decide the features themselves.
  std::function<job(const shape&)> make;
};

inline std::vector<operator_example> operator_examples(const context& owner) {
  const auto weights = [&](const shape& extents) {
    tensor<f16, bfyx> made(owner, extents);
    std::vector<float16> values;
    while (std::ssize(values) < element_count(extents))
      values.emplace_back(values.size() % 3 == 0 ? 1.F : 0.F);
    made.write(values);
    return made;
  };
  const auto dense = weights({16, 16, 3, 3}), depthwise = weights({16, 1, 3, 3});
  const pool_parameters window{{3, 3}, {1, 1}, {1, 1}, {1, 1}};
  const convolution_parameters same{.pad_begin = {1, 1}, .pad_end = {1, 1}},
      grouped{.pad_begin = {1, 1}, .pad_end = {1, 1}, .groups = 16};

  std::vector<operator_example> all;
  const auto on = [&](std::string name, const descriptor& kind, const auto& make) {
    all.push_back({std::move(name), [=](shape extents) {
                     extents[1] = kind.extents.value_or(0, extents[1]);
                     return make(descriptor{kind.type, kind.layout, extents});
                   }});
  };
  const auto apply = [](const auto& what) { return [=](const descriptor& from) { return job(what, from); }; };
  const auto resize = [](resample_mode mode) {
    return [=](const descriptor& from) {
      return job(resample(mode, {.sizes = {from.extents[2] * 5 / 4, from.extents[3] * 7 / 8 + 1}}), from);
    };
  };
  const descriptor planes{f16(), bfyx()}, pixels{f16(), byxf()}, layer{f16(), byxf(), {16}},
      photos{u8(), byxf(), {3}};
  on("convert", {u8(), bfyx()}, apply(convert<saturate>({.shift_left = 1})));
  on("reorder", planes, [](const descriptor& from) {
    return job(reorder(), {from}, {f16(), b_fs_yx_fsv16(), from.extents});
  });
  on("normalize", photos, [](const descriptor& from) {
    return job(reorder({.mean = {{1, 2, 3}}}), {from}, {f16(), bfyx(), from.extents});
  });
  on("permute", planes, apply(permute({0, 1, 3, 2})));
  on("maximum", pixels, apply(pool<maximum>(window)));
  on("average", planes, apply(pool<average>(window)));
  on("wide maximum", planes, apply(pool<maximum>({{9, 9}, {1, 1}, {4, 4}, {4, 4}})));
  on("global average", planes, apply(pool<average>({.global = true})));
  on("nearest", planes, resize(resample_mode::nearest));
  on("linear", photos, resize(resample_mode::linear));
  on("cubic", planes, resize(resample_mode::cubic));
  on("preprocess", photos, [](const descriptor& from) {
    const frame_format format{pixel_format::bgr, from.extents[3], from.extents[2], from.extents[0]};
    return job(preprocess<linear>(format), packed_planes(format),
               {f16(), bfyx(), {format.count, 3, 128, 192}});
  });
  on("convolution", layer, apply(convolve(dense, same)));
  on("depthwise convolution", layer, apply(convolve(depthwise, grouped)));
  on("deconvolution", layer, apply(deconvolve(dense, same)));
  on("concat", planes, [](const descriptor& from) {
    const auto& size = from.extents;
    return job(concat(), {from, from}, {f16(), bfyx(), {size[0], 2 * size[1], size[2], size[3]}});
  });
  on("crop", planes, apply(crop({.begin = {0, 0, 1, 0}})));
  on("pad", planes, apply(pad({.begin = {0, 0, 1, 2}, .value = 5})));
  on("reshape", pixels, [](const descriptor& from) {
    const auto& size = from.extents;
    return job(reshape({size[0], size[2], size[1], size[3]}), from);
  });
  on("elementwise", planes, [](const descriptor& from) {
    return job(elementwise(binary::sum), {from, from}, from);
  });
  on("softmax", planes, apply(softmax()));
  on("layer norm", planes, apply(normalize<normalization::layer>()));
  on("row mean", planes, apply(reduce<reduction::mean>({.axes = {3}})));
  on("matmul", planes, [](const descriptor& from) {
    const auto& size = from.extents;
    return job(matmul({.transpose_right = true}), {from, from},
               {f16(), bfyx(), {size[0], size[1], size[2], size[2]}});
  });
  on("attention", planes, [](descriptor from) {
    from.extents[3] = 16;  // Each depth has programs of its own.
    return job(attention(), {from, from, from}, from);
  });
  return all;
}

}  // namespace support
