// Camera frames in device memory.
#pragma once

#include <cstdint>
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
  frame(const context& owner, const frame_format& format)
      : frame(any_tensor(owner, descriptor{u8{}, bfyx{}, {packed_bytes(format)}}), format) {}

  /// The application's buffer, laid out likewise.
  frame(const context& owner, const frame_format& format, cl_mem packed)
      : frame(any_tensor(owner, packed, {u8{}, bfyx{}, {packed_bytes(format)}}), format) {}

  /// The application's planes, in one buffer or several: luma first, and for I420 U before V.
  frame(const context& owner, const frame_format& format, const std::vector<frame_plane>& planes)
      : format_(format) {
    std::vector<descriptor> described = packed_planes(format);
    if (planes.size() != described.size()) {
      detail::fail(detail::facts_of(format.pixels).name, " has ", described.size(), " planes, not ",
                   planes.size());
    }
    for (std::size_t each = 0; each < planes.size(); ++each) {
      described[each].spacing = {.pitches = {planes[each].frame_pitch, 0, planes[each].pitch, 0},
                                 .offset = planes[each].offset};
      planes_.emplace_back(owner, planes[each].buffer, described[each]);
    }
  }

  const frame_format& format() const { return format_; }
  /// The inputs of a prepared `preprocess`.
  const std::vector<any_tensor>& planes() const {
    if (planes_.empty()) detail::fail("the frame was moved from");
    return planes_;
  }
  /// The same for one that takes its regions from the device.
  std::vector<any_tensor> planes_and(const any_tensor& regions) const {
    std::vector<any_tensor> inputs = planes();
    inputs.push_back(regions);
    return inputs;
  }

  /// Takes `packed_bytes(format())` bytes, laid out as `packed_planes` says. Blocks.
  void write(std::span<const std::uint8_t> bytes) const {
    const context& owner = planes().front().context();
    if (std::ssize(bytes) != packed_bytes(format_)) {
      detail::fail("write: ", format_.count, ' ', detail::facts_of(format_.pixels).name, " frames of ",
                   format_.width, 'x', format_.height, " have ", packed_bytes(format_), " bytes, not ",
                   bytes.size());
    }
    if (whole_) return write_bytes(*whole_, std::as_bytes(bytes));
    const frame staged(owner, format_);
    staged.write(bytes);
    for (std::size_t each = 0; each < planes_.size(); ++each)
      run(reorder(), staged.planes_[each], planes_[each]);
    owner.finish();
  }

private:
  frame(const any_tensor& whole, const frame_format& format) : format_(format), whole_(whole) {
    for (const descriptor& plane : packed_planes(format)) {
      planes_.emplace_back(whole.context(), detail::bound_tensor{plane, whole.bound().storage});
    }
  }

  frame_format format_;
  std::optional<any_tensor> whole_;
  std::vector<any_tensor> planes_;
};

}  // namespace tenslet
