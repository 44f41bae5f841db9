#pragma once

#include <cstdint>
#include <filesystem>
#include <span>
#include <string>
#include <variant>
#include <vector>

namespace examples {

/// Rows of interleaved R, G, B from the top left, without gaps. Only a 16-bit file gives 16-bit samples.
struct image {
  std::int64_t width = 0;
  std::int64_t height = 0;
  std::variant<std::vector<std::uint8_t>, std::vector<std::uint16_t>> samples;
};

/// A larger image is refused from its header, before memory is allocated for it.
inline constexpr std::int64_t max_image_pixels = std::int64_t{1} << 28;

/// Reads a JPEG or PNG, whatever its name. Grey, palette and CMYK become RGB, alpha is dropped, no colour
/// profile is applied, and the image is turned as its EXIF orientation says. A missing, cut-off or damaged
/// file throws a one-line std::runtime_error that names it.
image read_image(const std::filesystem::path& path);

/// The PNG file for interleaved 8-bit RGB.
std::string png_bytes(std::int64_t width, std::int64_t height, std::span<const std::uint8_t> samples);

}  // namespace examples
