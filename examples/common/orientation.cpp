#include "common/orientation.hpp"

#include <libexif/exif-data.h>

#include <algorithm>
#include <array>
#include <memory>
#include <utility>

namespace examples::detail {
namespace {

template <class Sample>
std::vector<Sample> turned(const std::vector<Sample>& stored, std::int64_t width, std::int64_t height,
                           orientation turn) {
  std::vector<Sample> samples(stored.size());
  for (std::int64_t y = 0; y < height; ++y) {
    const std::int64_t v = turn.mirror_y ? height - 1 - y : y;
    for (std::int64_t x = 0; x < width; ++x) {
      const std::int64_t u = turn.mirror_x ? width - 1 - x : x;
      std::copy_n(stored.data() + 3 * (y * width + x), 3,
                  samples.data() + 3 * (turn.transpose ? u * height + v : v * width + u));
    }
  }
  return samples;
}

}  // namespace

std::optional<orientation> exif_orientation(std::span<const std::uint8_t> block) {
  constexpr std::array<orientation, 8> by_tag{{{},
                                               {.mirror_x = true},
                                               {.mirror_x = true, .mirror_y = true},
                                               {.mirror_y = true},
                                               {.transpose = true},
                                               {.mirror_y = true, .transpose = true},
                                               {.mirror_x = true, .mirror_y = true, .transpose = true},
                                               {.mirror_x = true, .transpose = true}}};
  const std::unique_ptr<ExifData, void (*)(ExifData*)> exif(
      exif_data_new_from_data(block.data(), static_cast<unsigned>(block.size())), exif_data_unref);
  const ExifEntry* entry =
      exif ? exif_content_get_entry(exif->ifd[EXIF_IFD_0], EXIF_TAG_ORIENTATION) : nullptr;
  if (entry == nullptr || entry->format != EXIF_FORMAT_SHORT || entry->size < 2) return std::nullopt;
  const std::size_t tag = exif_get_short(entry->data, exif_data_get_byte_order(exif.get()));
  if (tag < 1 || tag > by_tag.size()) return std::nullopt;
  return by_tag[tag - 1];
}

image upright(image stored, std::optional<orientation> turn) {
  if (!turn || !(turn->mirror_x || turn->mirror_y || turn->transpose)) return stored;
  std::visit([&](auto& samples) { samples = turned(samples, stored.width, stored.height, *turn); },
             stored.samples);
  if (turn->transpose) std::swap(stored.width, stored.height);
  return stored;
}

}  // namespace examples::detail
