// EXIF's orientation, for every format that can carry it.
#pragma once

#include <cstdint>
#include <optional>
#include <span>

#include "common/image_file.hpp"

namespace examples::detail {

/// Where a stored pixel belongs in the upright image: mirrored first, then transposed.
struct orientation {
  bool mirror_x = false;
  bool mirror_y = false;
  bool transpose = false;
};

/// `block` starts with "Exif" and two zeros, as in a JPEG. Gives nothing if it names no valid orientation.
std::optional<orientation> exif_orientation(std::span<const std::uint8_t> block);

image upright(image stored, std::optional<orientation> turn);

}  // namespace examples::detail
