// Resample, and camera frames.
#include <tenslet/api/preprocess.hpp>
#include <tenslet/api/resample.hpp>

#include "workload.hpp"

namespace bench::resampling {

const std::vector<float> mean{123.675F, 116.28F, 103.53F}, deviation{58.395F, 57.12F, 57.375F};

epilogue normalization() {
  return subtract(mean) | scale({1 / deviation[0], 1 / deviation[1], 1 / deviation[2]});
}

/// Two sums of up to 64 roundings each, of samples below 256 (or 4 if they are floats), with a gain below 2.
float filter_error(data_type type) {
  return 2 * 64 * 0x1p-24F * 2 * (detail::is_float(type) ? 4.0F : size_of(type) == 1 ? 256.0F : 65536.0F);
}

problem resizing(resample_mode mode, const descriptor& from, const resample_parameters& given,
                 const epilogue& fused = {}) {
  const auto what = resample(mode, given, fused);
  return {what,
          from,
          {from.type, from.layout, output_shape(what, from.extents)},
          mode == resample_mode::nearest ? 0 : filter_error(from.type)};
}

problem letterbox(const shape& from) {
  const shape to{from[0], 3, 640, 640};
  return {resample<linear>({.placement = place(fit::letterbox, from, to), .fill = 114}, normalization()),
          {u8(), byxf(), from},
          {f16(), bfyx(), to},
          filter_error(u8()) / 57};
}

problem pyramid(harness& device) {
  return resizing(resample_mode::nearest, {f16(), bfyx(), {16, 256, 64, 64}}, {.sizes = {128, 128}},
                  add(device.random({f16(), bfyx(), {16, 256, 128, 128}})) | relu());
}

problem from_frames(const frame_format& format, const shape& to, fit how,
                    const detail::region_choice& regions = {}) {
  const preprocess_parameters given{.fit = how, .mean = mean, .standard_deviation = deviation, .fill = 114};
  problem work(preprocess<linear>(format, given, {}, regions), {}, {f16(), bfyx(), to},
               4 * filter_error(u8()) / 57);
  work.inputs = packed_planes(format);
  for (descriptor& plane : work.inputs) plane.spacing = {};
  return work;
}

/// The limit counts the regions' pixels, not the frame's.
problem crops(harness& device) {
  constexpr int count = 100;
  problem work =
      from_frames({pixel_format::nv12, 3840, 2160}, {count, 3, 224, 224}, fit::stretch, regions_on_device());
  work.bytes = element_count(work.outputs.front().extents) * 2;
  std::vector<std::int32_t> rows;
  for (int each = 0; each < count; ++each) {
    const int width = 64 + 2 * (each * 37 % 225), height = 64 + 2 * (each * 91 % 225);
    rows.insert(rows.end(), {2 * (each * 613 % 1664), 2 * (each * 389 % 824), width, height});
    work.bytes += width * height * 3 / 2;
  }
  const tensor<i32, bfyx> list(device.random({i32(), bfyx(), {1, 1, count, 4}}));
  list.write(rows);
  work.given.emplace(work.inputs.size(), list);
  work.inputs.push_back(list.descriptor());
  return work;
}

problem any_resize(dice& random, harness& /*device*/) {
  using enum resample_mode;
  const resample_mode mode =
      random.pick({nearest, nearest, linear, linear, linear, linear, cubic, cubic, area});
  const std::int64_t features = random.features();
  const double largest = features < 16 ? 2000 : 200,
               ratio = random.pick({0.25, 0.5, 0.5, 0.73, 0.9, 1.37, 1.5, 2.0, 2.0, 3.1});
  const std::int64_t height = random.extent(largest / 8, largest),
                     width = random.extent(largest / 8, largest);
  const auto order = features < 16 ? random.pick<layout>({bfyx(), byxf()})
                                   : random.pick<layout>({bfyx(), bfyx(), byxf(), b_fs_yx_fsv16()});
  const auto type = features < 16 ? random.pick<data_type>({u8(), u8(), f16(), f32()})
                                  : random.pick<data_type>({i8(), f16(), f16(), f32(), f32()});
  problem work =
      resizing(mode, {type, order, {1, features, height, width}},
               {.scales = {1 / ratio, 1 / ratio}, .antialias = mode != nearest && random.one_in(3)});
  enlarge(random, work.inputs.front(), work.outputs.front());
  return work;
}

const descriptor full_hd{u8(), byxf(), {32, 3, 1080, 1920}};
const descriptor signal{f32(), bfyx(), {1, 1, 1, 12'500'000}};
const resample_parameters doubled{.sizes = {128, 128}};

const registration all(
    {.workloads =
         {row("resample-nearest",
              resizing(resample_mode::nearest, {f16(), bfyx(), {32, 256, 64, 64}}, doubled)),
          row("resample-nearest-fsv16",
              resizing(resample_mode::nearest, {u8(), b_fs_yx_fsv16(), {64, 256, 64, 64}}, doubled)),
          row("resample-linear",
              resizing(resample_mode::linear, {f32(), bfyx(), {16, 256, 64, 64}}, doubled)),
          row("resample-linear-byxf",
              resizing(resample_mode::linear, {f16(), byxf(), {32, 256, 64, 64}}, doubled)),
          row("resample-corners", resizing(resample_mode::bilinear_interp, {f32(), bfyx(), {16, 21, 65, 65}},
                                           {.sizes = {513, 513}})),
          row("resample-cubic",
              resizing(resample_mode::cubic, {f32(), bfyx(), {16, 3, 540, 960}}, {.sizes = {1080, 1920}})),
          row("resample-rgb", resizing(resample_mode::linear, full_hd, {.sizes = {720, 1280}})),
          row("resample-antialias",
              resizing(resample_mode::linear, full_hd, {.sizes = {224, 224}, .antialias = true})),
          row("resample-trilinear", resizing(resample_mode::linear, {f16(), bfzyx(), {2, 32, 64, 64, 64}},
                                             {.sizes = {128, 128, 128}})),
          row("fused-letterbox", letterbox({64, 3, 720, 1280})),
          {"fused-pyramid", pyramid},
          row("camera-nv12",
              from_frames({pixel_format::nv12, 1280, 720, 64}, {64, 3, 640, 640}, fit::letterbox)),
          row("camera-bgr",
              from_frames({pixel_format::bgr, 1280, 720, 64}, {64, 3, 640, 640}, fit::letterbox)),
          {"camera-crops", crops},
          row("bound-signal-linear", resizing(resample_mode::linear, signal, {.sizes = {1, 25'000'000}})),
          row("bound-signal-cubic", resizing(resample_mode::cubic, signal, {.sizes = {1, 25'000'000}})),
          row("bound-signal-lanczos",
              resizing(resample_mode::pillow_lanczos, signal, {.sizes = {1, 25'000'000}})),
          row("bound-grey-pillow", resizing(resample_mode::pillow_bilinear, {u8(), byxf(), {64, 1, 540, 960}},
                                            {.sizes = {1080, 1920}}))},
     .sweeps = {{"resample", any_resize}},
     .frames = {row("frame-letterbox", letterbox({1, 3, 1080, 1920})),
                row("frame-nv12",
                    from_frames({pixel_format::nv12, 1920, 1080}, {1, 3, 640, 640}, fit::letterbox))}});

}  // namespace bench::resampling
