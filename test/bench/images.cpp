// Everyday image jobs, in batches for a GPU and as single images. peer/images.py has the same list.
#include <tenslet/api/preprocess.hpp>
#include <tenslet/api/resample.hpp>

#include "workload.hpp"

namespace bench::images {

using enum resample_mode;

/// Two kernels may round a value close to a half in opposite directions, which the check allows for any
/// integer output. Where results must be equal, the error is 0.
constexpr float tie_error = 0x1p-10F;

problem resizing(resample_mode mode, const shape& from, const shape& sizes, data_type type = u8()) {
  return {resample(mode),
          {type, byxf(), from},
          {type, byxf(), {from[0], from[1], sizes[0], sizes[1]}},
          mode == opencv_nearest  ? 0
          : type == data_type::u8 ? tie_error
                                  : 0x1p-20F};
}

problem from_frames(const frame_format& format, const descriptor& to, const epilogue& fused, float error) {
  problem work(preprocess<like::opencv_linear>(format, {}, fused), {}, to, error);
  work.inputs = packed_planes(format);
  return work;
}

/// `batch` says how many images a job takes, given its usual number.
std::vector<workload> jobs(const std::string& prefix, std::int64_t (*batch)(std::int64_t)) {
  const shape full_hd{batch(32), 3, 1080, 1920}, hd{720, 1280}, to_full_hd{1080, 1920};
  std::vector<workload> all{
      row("rgb-down-linear", resizing(opencv_linear, full_hd, hd)),
      row("rgb-down-cubic", resizing(opencv_cubic, full_hd, hd)),
      row("rgb-down-nearest", resizing(opencv_nearest, full_hd, hd)),
      row("rgb-down-area", resizing(opencv_area, full_hd, {360, 640})),
      row("rgb-half-linear", resizing(opencv_linear, full_hd, {540, 960})),
      row("rgb-up-linear", resizing(opencv_linear, {batch(24), 3, 720, 1280}, to_full_hd)),
      row("rgb-up-cubic", resizing(opencv_cubic, {batch(32), 3, 540, 960}, to_full_hd)),
      row("rgb-pillow-bilinear", resizing(pillow_bilinear, full_hd, {224, 224})),
      row("rgb-pillow-bicubic", resizing(pillow_bicubic, {batch(256), 3, 375, 500}, {256, 341})),
      row("rgb-pillow-lanczos", resizing(pillow_lanczos, {batch(8), 3, 2160, 3840}, to_full_hd)),
      row("rgba-down-linear", resizing(opencv_linear, {batch(24), 4, 1080, 1920}, hd)),
      row("grey-down-linear", resizing(opencv_linear, {batch(96), 1, 1080, 1920}, hd)),
      row("grey-up-cubic", resizing(opencv_cubic, {batch(96), 1, 540, 960}, to_full_hd)),
      row("float-down-linear", resizing(opencv_linear, {batch(8), 3, 1080, 1920}, hd, f32())),
      row("rgb-to-tensor",
          from_frames({pixel_format::rgb, 1920, 1080, batch(32)}, {f32(), bfyx(), {batch(32), 3, 640, 640}},
                      scale(1.0F / 255), (1 + tie_error) / 255)),
      row("nv12-to-rgb",
          from_frames({pixel_format::nv12, 1920, 1080, batch(32)}, {u8(), byxf(), full_hd}, {}, tie_error))};
  for (workload& each : all) each.id.insert(0, prefix);
  return all;
}

const registration batches({.workloads = jobs("image-", [](std::int64_t usual) { return usual; })}),
    singles({.workloads = jobs("single-", [](std::int64_t /*usual*/) { return std::int64_t{1}; })});

}  // namespace bench::images
