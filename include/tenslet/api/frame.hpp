// Camera frames in device memory.
#pragma once

#include <cstdint>
#include <optional>
#include <span>
#include <vector>

#include <tenslet/api/tensor.hpp>
#include <tenslet/ops/camera/frame_format.hpp>

namespace tenslet {

/// Where a plane lies in the application's buffer. Everything counts bytes.
struct frame_plane {
  cl_mem buffer = nullptr;
  std::int64_t offset = 0;
  /// From one row to the next; 0 for no gap.
  std::int64_t pitch = 0;
  /// From this plane of one frame to that of the next; 0 for no gap.
  std::int64_t frame_pitch = 0;
};

/// One or more frames of one format. Like a tensor, it is a handle.
class frame {
public:
  /// Allocates one buffer, laid out as `packed_planes` says.
  frame(const context& owner, const frame_format& format);

  /// The application's buffer, laid out likewise.
  frame(const context& owner, const frame_format& format, cl_mem packed);

  /// The application's planes, in one buffer or several: luma first, and for I420 U before V.
  frame(const context& owner, const frame_format& format, const std::vector<frame_plane>& planes);

  const frame_format& format() const { return format_; }
  /// The inputs of a prepared `preprocess`.
  const std::vector<any_tensor>& planes() const;
  /// The same for one that takes its regions from the device.
  std::vector<any_tensor> planes_and(const any_tensor& regions) const;

  /// Takes `packed_bytes(format())` bytes, laid out as `packed_planes` says. Blocks.
  void write(std::span<const std::uint8_t> bytes) const;

private:
  frame(const any_tensor& whole, const frame_format& format);

  frame_format format_;
  std::optional<any_tensor> whole_;
  std::vector<any_tensor> planes_;
};

}  // namespace tenslet

#ifndef TENSLET_COMPILED
#include <tenslet/api/frame.ipp>
#endif
