#include <png.h>

#include <algorithm>
#include <bit>
#include <new>

#include "common/decoders.hpp"
#include "common/orientation.hpp"

namespace examples {
namespace {

class png_decoder {
public:
  explicit png_decoder(std::FILE* file)
      : png_(png_create_read_struct(PNG_LIBPNG_VER_STRING, &trap_, on_error, on_warning)),
        info_(png_create_info_struct(png_)) {
    if (info_ == nullptr) {
      png_destroy_read_struct(&png_, nullptr, nullptr);
      throw std::bad_alloc();
    }
    // The limit is on the pixels, not the sides.
    png_set_user_limits(png_, PNG_UINT_31_MAX, PNG_UINT_31_MAX);
    png_set_read_fn(png_, file, on_read);
  }
  png_decoder(const png_decoder&) = delete;
  png_decoder& operator=(const png_decoder&) = delete;
  ~png_decoder() { png_destroy_read_struct(&png_, &info_, nullptr); }

  image decode() {
    trap_.run([&] { png_read_info(png_, info_); });
    return png_get_bit_depth(png_, info_) == 16 ? decode_as<std::uint16_t>() : decode_as<std::uint8_t>();
  }

private:
  template <class Sample>
  image decode_as() {
    const std::int64_t width = png_get_image_width(png_, info_);
    const std::int64_t height = png_get_image_height(png_, info_);
    std::vector<Sample> samples(detail::checked_sample_count(width, height));
    trap_.run([&] {
      png_set_expand(png_);
      png_set_gray_to_rgb(png_);
      png_set_strip_alpha(png_);
      if (std::endian::native == std::endian::little) png_set_swap(png_);
      const int passes = png_set_interlace_handling(png_);
      png_read_update_info(png_, info_);
      for (int pass = 0; pass < passes; ++pass) {
        for (std::int64_t y = 0; y < height; ++y) {
          png_read_row(png_, reinterpret_cast<png_bytep>(samples.data() + 3 * width * y), nullptr);
        }
      }
      png_read_end(png_, info_);
    });
    return detail::upright({width, height, std::move(samples)}, orientation());
  }

  /// The chunk eXIf may come before or after the pixels. It holds a JPEG's block without the name.
  std::optional<detail::orientation> orientation() const {
    png_bytep data = nullptr;
    png_uint_32 size = 0;
    if (png_get_eXIf_1(png_, info_, &size, &data) == 0) return std::nullopt;
    std::vector<std::uint8_t> block(6 + std::size_t{size});
    std::copy_n("Exif", 4, block.begin());
    std::copy_n(data, size, block.begin() + 6);
    return detail::exif_orientation(block);
  }

  static void on_error(png_structp png, const char* message) {
    static_cast<detail::error_trap*>(png_get_error_ptr(png))->fail(message);
  }

  // Warnings concern ancillary chunks, such as a colour profile, and never the pixels.
  static void on_warning(png_structp /*png*/, const char* /*message*/) {}

  static void on_read(png_structp png, png_bytep data, std::size_t size) {
    if (std::fread(data, 1, size, static_cast<std::FILE*>(png_get_io_ptr(png))) != size) {
      png_error(png, detail::cut_off);
    }
  }

  detail::error_trap trap_;
  png_structp png_;
  png_infop info_;
};

}  // namespace

image detail::read_png(std::FILE* file) { return png_decoder(file).decode(); }

std::string png_bytes(std::int64_t width, std::int64_t height, std::span<const std::uint8_t> samples) {
  if (const std::size_t needed = detail::checked_sample_count(width, height); samples.size() != needed) {
    throw std::invalid_argument("png_bytes: the size needs " + std::to_string(needed) +
                                " samples, but there are " + std::to_string(samples.size()));
  }
  png_image header{};
  header.version = PNG_IMAGE_VERSION;
  header.width = static_cast<png_uint_32>(width);
  header.height = static_cast<png_uint_32>(height);
  header.format = PNG_FORMAT_RGB;

  png_alloc_size_t size = PNG_IMAGE_PNG_SIZE_MAX(header);
  std::string encoded(size, '\0');
  if (png_image_write_to_memory(&header, encoded.data(), &size, 0, samples.data(), 0, nullptr) == 0) {
    throw std::runtime_error(std::string("cannot make a PNG: ") + header.message);
  }
  encoded.resize(size);
  return encoded;
}

}  // namespace examples
