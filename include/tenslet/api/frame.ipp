#pragma once

#include <algorithm>
#include <cmath>

#include <tenslet/api/frame.hpp>
#include <tenslet/ops/camera/planes.hpp>
#include <tenslet/runtime/engine.hpp>
#include <tenslet/runtime/images.hpp>

namespace tenslet {
namespace detail {

/// `described` comes from `packed_planes`.
inline any_tensor plane_over(const context& owner, const frame_plane& given, descriptor described,
                             std::size_t number) {
  const shape distances{given.frame_pitch, 0, given.pitch, given.pixel_stride, given.offset};
  if (is_image(given.buffer)) {
    if (distances != shape::filled(distances.size(), 0))
      fail("plane ", number, " is an image, which takes no offset, pitch or stride");
    if (described.extents[0] != 1) fail("an image holds one frame, not ", described.extents[0]);
    described.spacing = {.image = kind_of_image(given.buffer, described, number)};
    return {owner, bound_tensor{described, engine_of(owner).queue().share(given.buffer, true)}};
  }
  const std::int64_t bytes = size_of(described.type);
  if (std::ranges::any_of(distances, [bytes](std::int64_t each) { return each % bytes != 0; }))
    fail("plane ", number, " has samples of 2 bytes, so its offset and pitches must be even");
  // A stride that leaves no gap is the same as none, also to a prepared call.
  const std::int64_t stride = given.pixel_stride == described.extents[1] * bytes ? 0 : given.pixel_stride;
  described.spacing = {.pitches = {given.frame_pitch / bytes, 0, given.pitch / bytes, stride / bytes},
                       .offset = given.offset / bytes};
  try {
    return {owner, given.buffer, described};
  } catch (const invalid_request& problem) {
    fail("plane ", number, ": ", problem.what());
  }
}

/// One of the two frames is packed in a buffer of tenslet's own.
inline void copy_planes(const frame& from, const frame& to) {
  for (std::size_t each = 0; each < from.planes().size(); ++each) {
    const any_tensor &source = from.planes()[each], &target = to.planes()[each];
    const command_queue& queue = engine_of(target.context()).queue();
    if (target.descriptor().spacing.image != image_kind::none) {
      copy_image(queue, target.buffer(), source.bound(), true);
    } else if (source.descriptor().spacing.image != image_kind::none) {
      copy_image(queue, source.buffer(), target.bound(), false);
    } else {
      run(reorder(), source, target);
    }
  }
}

TENSLET_INLINE any_tensor list_for(const frame& frames, std::string_view name,
                                   const std::vector<float>& values, const shape& entry) {
  const std::int64_t count = std::ssize(values) / element_count(entry), all = frames.format().count;
  if (all == 0 ? count != 0 : count % all != 0)
    fail(name, ": a list of ", count, " cannot be shared out equally among ", all, " frames");
  const std::int64_t each = count / std::max<std::int64_t>(all, 1);
  const shape extents =
      entry.size() == 1 ? shape{all, 1, each, entry[0]} : shape{all, each, entry[0], entry[1]};
  const context& owner = frames.planes().front().context();
  return {owner, bound_tensor{{f32{}, bfyx{}, extents},
                              engine_of(owner).queue().allocate(4 * std::ssize(values), values.data())}};
}

TENSLET_INLINE any_tensor list_for(const frame& frames, std::string_view name, std::span<const box> boxes) {
  std::vector<float> edges;
  for (const box& each : boxes) {
    const std::array all{each.left, each.top, each.right, each.bottom};
    if (!std::ranges::all_of(all, [](double edge) { return std::abs(edge) <= frame_limit; }) ||
        each.right < each.left || each.bottom < each.top) {
      fail(name, ": the box {", each.left, ", ", each.top, ", ", each.right, ", ", each.bottom,
           "} has a negative side, or an edge that is NaN or passes the limit of ", frame_limit);
    }
    for (const double edge : all) edges.push_back(static_cast<float>(edge));
  }
  return list_for(frames, name, edges, {4});
}

}  // namespace detail

TENSLET_INLINE frame::frame(const context& owner, const frame_format& format)
    : frame(any_tensor(owner, descriptor{u8{}, bfyx{}, {packed_bytes(format)}}), format) {}

TENSLET_INLINE frame::frame(const context& owner, const frame_format& format, cl_mem packed)
    : frame(detail::is_image(packed)
                ? frame(owner, format, std::vector{frame_plane{packed}})
                : frame(any_tensor(owner, packed, {u8{}, bfyx{}, {packed_bytes(format)}}), format)) {}

TENSLET_INLINE frame::frame(const context& owner, const frame_format& format,
                            const std::vector<frame_plane>& planes)
    : format_(format) {
  const std::vector<descriptor> described = packed_planes(format);
  if (planes.size() != described.size()) {
    detail::fail(detail::facts_of(format.pixels).name, " has ", described.size(), " planes, not ",
                 planes.size());
  }
  for (std::size_t each = 0; each < planes.size(); ++each)
    planes_.push_back(detail::plane_over(owner, planes[each], described[each], each));
  detail::require(detail::check_planes(format, detail::tensor_list(planes_).descriptors()));
}

TENSLET_INLINE const std::vector<any_tensor>& frame::planes() const {
  if (planes_.empty()) detail::fail("the frame was moved from");
  return planes_;
}

TENSLET_INLINE std::vector<any_tensor> frame::planes_and(const any_tensor& list) const {
  std::vector<any_tensor> inputs = planes();
  inputs.push_back(list);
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
  detail::copy_planes(staged, *this);
  owner.finish();
}

TENSLET_INLINE std::vector<std::uint8_t> frame::read() const {
  const context& owner = planes().front().context();
  if (whole_) return tensor<u8, bfyx>(*whole_).read();
  const frame staged(owner, format_);
  detail::copy_planes(*this, staged);
  return staged.read();
}

TENSLET_INLINE frame::frame(const any_tensor& whole, const frame_format& format)
    : format_(format), whole_(whole) {
  for (const descriptor& plane : packed_planes(format)) {
    planes_.emplace_back(whole.context(), detail::bound_tensor{plane, whole.bound().storage});
  }
}

}  // namespace tenslet
