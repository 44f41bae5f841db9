// Turns a convolution into a matrix product, by listing what each output pixel reads. With these tables one
// kernel serves every window, stride, dilation, group and layout, and deconvolution too.
//
//   piece  a few adjacent input features at one tap of the window, which are read together
//   step   the pieces that a kernel multiplies in one round of its loop
//   phase  the output pixels that use the same taps
//
// A convolution has one phase. A deconvolution has one for each remainder of the output position by the
// stride: with a stride of 2 and a window of 4, even outputs use taps 0 and 2, and odd outputs taps 1 and 3.
// So it never multiplies the zeros between its inputs.
#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <cstdint>
#include <vector>

#include <tenslet/core/addressing.hpp>
#include <tenslet/kernels/convolution/pieces.hpp>
#include <tenslet/ops/convolution/geometry.hpp>

namespace tenslet::detail {

/// The taps that a phase uses along one axis.
struct axis_phase {
  struct tap {
    std::int64_t number;
    /// The phase's pixel `p` reads input `p * stride + shift` in a convolution, and `p + shift` in a
    /// deconvolution.
    std::int64_t shift;
  };
  std::vector<tap> taps;
};

inline std::vector<axis_phase> phases_of(const axis_window& axis, bool inverse) {
  std::vector<axis_phase> phases(inverse ? static_cast<std::size_t>(std::min(axis.stride, axis.output)) : 1);
  for (std::int64_t tap = 0; tap < axis.window; ++tap) {
    const std::int64_t reach = tap * axis.dilation - axis.pad_begin;
    const std::int64_t whole = floor_divide(reach, axis.stride);
    const auto phase = static_cast<std::size_t>(inverse ? reach - whole * axis.stride : 0);
    if (phase < phases.size()) phases[phase].taps.push_back({tap, inverse ? -whole : reach});
  }
  return phases;
}

/// How a kernel walks the sum.
struct piece_format {
  /// The features in a whole piece.
  std::int64_t features = 1;
  std::int64_t pieces_in_step = 1;
  /// All taps are visited for this many features before the next ones, so that neighbouring taps find the
  /// input in the cache.
  std::int64_t feature_band = 64;
};

struct piece_tables {
  std::vector<kernel::convolution_phase> phases{};
  /// The pieces of all phases, in order.
  std::vector<kernel::piece_weights> weights{};
  /// The same for each group in turn. Kernels fetch ahead, so `overrun` empty steps follow.
  std::vector<kernel::piece_read> reads{};
  std::int64_t steps = 0;

  static constexpr std::int64_t overrun = 6;
};

inline constexpr std::int64_t maximum_phases = 4096;

inline std::int64_t phase_count(const convolution_geometry& geometry) {
  std::int64_t count = 1;
  for (const axis_window& axis : geometry.axes) {
    count = capped_product(count, geometry.inverse ? std::min(axis.stride, axis.output) : 1);
  }
  return count;
}

class piece_lister {
public:
  piece_lister(const convolution_geometry& geometry, const descriptor& input, const piece_format& format)
      : geometry_(geometry), addresses_(input), format_(format) {}

  piece_tables run() && {
    std::array<std::vector<axis_phase>, 3> phases;
    for (std::size_t each = 0; each < 3; ++each)
      phases[each] = phases_of(geometry_.axes[each], geometry_.inverse);
    for (std::size_t z = 0; z < phases[0].size(); ++z) {
      for (std::size_t y = 0; y < phases[1].size(); ++y) {
        for (std::size_t x = 0; x < phases[2].size(); ++x) {
          const std::int64_t first = tables_.steps;
          add_phase(phases[0][z], phases[1][y], phases[2][x]);
          tables_.phases.push_back({.first_step = narrow(first),
                                    .steps = narrow(tables_.steps - first),
                                    .x = narrow(x),
                                    .y = narrow(y),
                                    .z = narrow(z)});
        }
      }
    }
    for (std::int64_t group = 0; group < geometry_.groups; ++group) add_group(group);
    tables_.reads.resize(tables_.reads.size() +
                         static_cast<std::size_t>(piece_tables::overrun * format_.pieces_in_step));
    // A buffer cannot be empty.
    if (tables_.weights.empty()) tables_.weights.emplace_back();
    return std::move(tables_);
  }

private:
  template <class Integer>
  static std::int32_t narrow(Integer value) {
    return static_cast<std::int32_t>(value);
  }

  void add_phase(const axis_phase& deep, const axis_phase& down, const axis_phase& across) {
    for (std::int64_t band = 0; band < geometry_.group_inputs; band += format_.feature_band) {
      for (const auto& z : deep.taps) {
        for (const auto& y : down.taps) {
          for (const auto& x : across.taps) add_tap(band, z, y, x);
        }
      }
    }
    tables_.steps = ceil_divide(std::ssize(places_), format_.pieces_in_step);
    places_.resize(static_cast<std::size_t>(tables_.steps * format_.pieces_in_step));
    tables_.weights.resize(places_.size());
  }

  void add_tap(std::int64_t band, const axis_phase::tap& z, const axis_phase::tap& y,
               const axis_phase::tap& x) {
    const std::int64_t end = std::min(band + format_.feature_band, geometry_.group_inputs);
    const std::int64_t tap = (z.number * geometry_.y().window + y.number) * geometry_.x().window + x.number;
    const std::int64_t offset = z.shift * addresses_[axis::z].stride + y.shift * addresses_[axis::y].stride +
                                x.shift * addresses_[axis::x].stride;
    for (std::int64_t feature = band; feature < end; feature += format_.features) {
      const std::int64_t length = std::min(format_.features, end - feature);
      places_.push_back({.offset = narrow(offset),
                         .shift_x = narrow(x.shift),
                         .shift_y = narrow(y.shift),
                         .shift_z_and_length = narrow(z.shift * 256 + length)});
      tables_.weights.push_back({.feature = narrow(feature), .length = narrow(length), .tap = narrow(tap)});
    }
  }

  void add_group(std::int64_t group) {
    const axis_addressing& features = addresses_[axis::f];
    for (std::size_t number = 0; number < places_.size(); ++number) {
      const std::int64_t feature = group * geometry_.group_inputs + tables_.weights[number].feature;
      tables_.reads.push_back(places_[number]);
      tables_.reads.back().offset += narrow(features.term(feature) - features.term(0));
    }
  }

  const convolution_geometry& geometry_;
  addressing addresses_;
  piece_format format_;
  /// The reads of one group, still without their features' offsets.
  std::vector<kernel::piece_read> places_;
  piece_tables tables_;
};

/// `convolution_task::refusal` must have accepted the problem, so that every entry fits in 32 bits.
inline piece_tables list_pieces(const convolution_geometry& geometry, const descriptor& input,
                                const piece_format& format) {
  return piece_lister(geometry, input, format).run();
}

}  // namespace tenslet::detail
