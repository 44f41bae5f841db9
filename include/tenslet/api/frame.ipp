#pragma once

#include <tenslet/api/frame.hpp>

namespace tenslet {

TENSLET_INLINE frame::frame(const context& owner, const frame_format& format)
    : frame(any_tensor(owner, descriptor{u8{}, bfyx{}, {packed_bytes(format)}}), format) {}

TENSLET_INLINE frame::frame(const context& owner, const frame_format& format, cl_mem packed)
    : frame(any_tensor(owner, packed, {u8{}, bfyx{}, {packed_bytes(format)}}), format) {}

TENSLET_INLINE frame::frame(const context& owner, const frame_format& format,
                            const std::vector<frame_plane>& planes)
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

TENSLET_INLINE const std::vector<any_tensor>& frame::planes() const {
  if (planes_.empty()) detail::fail("the frame was moved from");
  return planes_;
}

TENSLET_INLINE std::vector<any_tensor> frame::planes_and(const any_tensor& regions) const {
  std::vector<any_tensor> inputs = planes();
  inputs.push_back(regions);
  return inputs;
}

TENSLET_INLINE void frame::write(std::span<const std::uint8_t> bytes) const {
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

TENSLET_INLINE frame::frame(const any_tensor& whole, const frame_format& format)
    : format_(format), whole_(whole) {
  for (const descriptor& plane : packed_planes(format)) {
    planes_.emplace_back(whole.context(), detail::bound_tensor{plane, whole.bound().storage});
  }
}

}  // namespace tenslet
