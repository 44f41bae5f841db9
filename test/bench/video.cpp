// From camera to encoder: pixel formats, turns, warps, and the way back to frames. peer/video.py has those of
// them that CV-CUDA can do.
#include <tenslet/api/postprocess.hpp>
#include <tenslet/api/preprocess.hpp>
#include <tenslet/api/warp.hpp>

#include "workload.hpp"

namespace bench::video {

using enum pixel_format;

/// As in images.cpp: two kernels may round a value close to a half in opposite directions.
constexpr float tie_error = 0x1p-10F;

frame_format full_hd(pixel_format pixels, std::int64_t count = 32) { return {pixels, 1920, 1080, count}; }

/// An image holds one frame, so this one is large enough to pass the cache.
constexpr frame_format in_images{nv12, 8192, 8192};

/// Random NV12 in images, as FFmpeg hands it out.
std::vector<any_tensor> image_planes(harness& device) {
  std::vector<detail::handle<cl_mem>> images;
  std::vector<frame_plane> planes;
  for (const descriptor& plane : packed_planes(in_images)) {
    const cl_image_format format{plane.extents[1] == 1 ? cl_channel_order{CL_R} : CL_RG, CL_UNORM_INT8};
    cl_image_desc sides{};
    sides.image_type = CL_MEM_OBJECT_IMAGE2D;
    sides.image_width = static_cast<std::size_t>(plane.extents[3]);
    sides.image_height = static_cast<std::size_t>(plane.extents[2]);
    cl_int code = CL_SUCCESS;
    images.emplace_back(
        clCreateImage(device.context().get(), CL_MEM_READ_WRITE, &format, &sides, nullptr, &code));
    if (code != CL_SUCCESS)
      throw not_for_device("the device makes no such image: " + std::string(detail::error_name(code)));
    planes.push_back({images.back().get()});
  }
  const frame made(device.context(), in_images, planes);
  made.write(tensor<u8, bfyx>(device.random({u8(), bfyx(), {1, 1, 1, packed_bytes(in_images)}})).read());
  return made.planes();
}

descriptor pixels_like(const frame_format& format, int rotate = 0) {
  const bool transposes = rotate % 180 != 0;
  return {u8(),
          byxf(),
          {format.count, format.pixels == grey ? 1 : 3, transposes ? format.width : format.height,
           transposes ? format.height : format.width}};
}

/// To 8-bit pixels of the same size.
problem converted(const frame_format& format, int rotate = 0, bool mirror = false) {
  problem work(preprocess<like::opencv_linear>(format, {.rotate = rotate, .mirror = mirror}), {},
               pixels_like(format, rotate), tie_error);
  work.inputs = packed_planes(format);
  return work;
}

/// To a detector's input, a square of `side` pixels.
problem letterboxed(const frame_format& format, std::int64_t side, int rotate = 0, bool mirror = false) {
  const preprocess_parameters given{
      .rotate = rotate, .mirror = mirror, .fit = fit::letterbox, .standard_deviation = 255, .fill = 114};
  problem work(preprocess<linear>(format, given), {}, {f16(), bfyx(), {format.count, 3, side, side}},
               0x1p-16F);
  work.inputs = packed_planes(format);
  return work;
}

/// At half the size, where the taps of a window share their chroma.
problem letterboxed(pixel_format pixels, int rotate = 0, bool mirror = false) {
  return letterboxed({pixels, 1280, 720, 64}, 640, rotate, mirror);
}

/// At a ratio where they do not.
problem shrunk(pixel_format pixels, int rotate = 0) {
  return letterboxed({pixels, 1280, 720, 80}, 544, rotate);
}

/// I420 as Android hands it out: its U and V lie in turn in one buffer.
workload from_android(const std::string& id, const problem& planar) {
  return {id, [planar](harness& device) {
            problem work = planar;
            descriptor &u = work.inputs[1], &v = work.inputs[2];
            u.spacing.pitches = v.spacing.pitches = {u.spacing.pitches[0], 0, 2 * u.extents[3], 2};
            v.spacing.offset = u.spacing.offset + 1;
            const any_tensor both = device.random(v);
            work.given = {{1, any_tensor(device.context(), both.buffer(), u)}, {2, both}};
            return work;
          }};
}

workload from_images(const std::string& id, const problem& from_buffers) {
  return {id, [from_buffers](harness& device) {
            problem work = from_buffers;
            const std::vector<any_tensor> planes = image_planes(device);
            work.inputs = detail::tensor_list(planes).descriptors();
            work.given = {{0, planes[0]}, {1, planes[1]}};
            return work;
          }};
}

problem written(const frame_format& format, data_type type = u8()) {
  descriptor from = pixels_like(format);
  postprocess_parameters given;
  if (type != data_type::u8)
    from = {type, bfyx(), from.extents}, given.mean = given.standard_deviation = 127.5;
  problem work(postprocess(format, given), from, {}, format.pixels == p010 ? 64 : tie_error);
  work.outputs = packed_planes(format);
  return work;
}

problem to_images(harness& device) {
  problem work = written(in_images, f16());
  work.image_outputs = image_planes(device);
  work.outputs = detail::tensor_list(work.image_outputs).descriptors();
  return work;
}

problem with_list(harness& device, problem work, const frame_format& format, const shape& extents,
                  const std::vector<float>& entries) {
  const tensor<f32, bfyx> list(device.context(), extents);
  list.write(entries);
  work.inputs = packed_planes(format);
  work.given.emplace(work.inputs.size(), list);
  work.inputs.push_back(list.descriptor());
  return work;
}

/// Whole frames through one matrix of two or three rows.
workload warped(const std::string& id, resample_mode mode, const std::vector<float>& matrix) {
  return {id, [=](harness& device) {
            const frame_format format = full_hd(rgb, 24);
            std::vector<float> entries;
            for (std::int64_t each = 0; each < format.count; ++each)
              entries.insert(entries.end(), matrix.begin(), matrix.end());
            return with_list(device, {warp(mode, format), {}, pixels_like(format), tie_error}, format,
                             {format.count, 1, std::ssize(matrix) / 3, 3}, entries);
          }};
}

/// 1024 faces of any angle, from 8 frames.
problem faces(harness& device) {
  const frame_format format = full_hd(nv12, 8);
  const descriptor crops{f16(), bfyx(), {1024, 3, 112, 112}};
  std::vector<float> entries;
  for (int each = 0; each < crops.extents[0]; ++each) {
    const auto angle = static_cast<float>(each), scale = 0.6F + static_cast<float>(each % 9) / 8;
    const float across = scale * std::cos(angle), down = scale * std::sin(angle);
    entries.insert(entries.end(), {across, -down, static_cast<float>(260 + each * 613 % 1400), down, across,
                                   static_cast<float>(260 + each * 389 % 560)});
  }
  return with_list(device,
                   {warp<linear>(format, {.mean = 127.5, .standard_deviation = 127.5}), {}, crops, 0x1p-16F},
                   format, {8, 128, 2, 3}, entries);
}

/// About 15 degrees around the middle; and a view of the road ahead.
const std::vector<float> tilt{0.96F, -0.26F, 178.8F, 0.26F, 0.96F, -228},
    road{0.9F, 0.12F, 40, 0.02F, 1.05F, 10, 0.00002F, 0.00012F, 1};

const registration all({.workloads = {row("video-yuyv-to-rgb", converted(full_hd(yuyv))),
                                      row("video-uyvy-to-rgb", converted(full_hd(uyvy))),
                                      row("video-p010-to-rgb", converted(full_hd(p010, 24))),
                                      row("video-odd-to-rgb", converted({nv12, 1919, 1079, 32})),
                                      from_android("video-android-to-rgb", converted(full_hd(i420))),
                                      from_images("video-images-to-rgb", converted(in_images)),
                                      row("video-yuyv-letterbox", letterboxed(yuyv)),
                                      row("video-p010-letterbox", letterboxed(p010)),
                                      from_android("video-android-letterbox", letterboxed(i420)),
                                      from_images("video-images-letterbox", letterboxed(in_images, 4096)),
                                      from_android("video-android-shrink", shrunk(i420)),
                                      from_images("video-images-shrink", letterboxed(in_images, 3488)),
                                      row("video-rgb-turn-90", converted(full_hd(rgb, 24), 90)),
                                      row("video-rgb-turn-180", converted(full_hd(rgb, 24), 180)),
                                      row("video-rgb-mirror", converted(full_hd(rgb, 24), 0, true)),
                                      row("video-grey-turn-270", converted(full_hd(grey, 72), 270)),
                                      row("video-nv12-turn-90", converted(full_hd(nv12), 90)),
                                      row("video-odd-turn-90", converted({rgb, 1919, 1079, 24}, 90)),
                                      row("video-turn-90-letterbox", letterboxed(nv12, 90)),
                                      row("video-turn-90-shrink", shrunk(nv12, 90)),
                                      row("video-mirror-letterbox", letterboxed(nv12, 0, true)),
                                      row("video-rgb-to-nv12", written(full_hd(nv12))),
                                      row("video-rgb-to-i420", written(full_hd(i420))),
                                      row("video-rgb-to-yuyv", written(full_hd(yuyv))),
                                      row("video-f16-to-nv12", written(full_hd(nv12, 20), f16())),
                                      row("video-f16-to-p010", written(full_hd(p010, 16), f16())),
                                      row("video-f16-to-bgr", written(full_hd(bgr, 16), f16())),
                                      row("video-f32-to-rgba", written(full_hd(rgba, 10), f32())),
                                      {"video-f16-to-images", to_images},
                                      warped("video-warp-affine", resample_mode::opencv_linear, tilt),
                                      warped("video-warp-perspective", resample_mode::opencv_linear, road),
                                      warped("video-warp-nearest", resample_mode::opencv_nearest, tilt),
                                      warped("video-warp-cubic", resample_mode::opencv_cubic, tilt),
                                      {"video-warp-faces", faces}}});

}  // namespace bench::video
