#include "common/decoders.hpp"  // First: jpeglib.h uses FILE and size_t without declaring them.

#include <jpeglib.h>

#include <jerror.h>

#include <algorithm>
#include <array>
#include <cstdlib>
#include <utility>

#include "common/orientation.hpp"
#include "common/stdio_file.hpp"

namespace examples {
namespace {

std::optional<detail::orientation> orientation_in(jpeg_saved_marker_ptr marker) {
  for (; marker != nullptr; marker = marker->next) {
    if (const auto turn = detail::exif_orientation({marker->data, marker->data_length})) return turn;
  }
  return std::nullopt;
}

/// CMYK files hold inverted inks, 255 being none.
void cmyk_to_rgb(const std::uint8_t* cmyk, std::uint8_t* rgb) {
  for (int i = 0; i < 3; ++i) rgb[i] = static_cast<std::uint8_t>((cmyk[i] * cmyk[3] + 127) / 255);
}

class jpeg_decoder {
public:
  explicit jpeg_decoder(std::vector<std::uint8_t> file) : file_(std::move(file)) {
    jpeg_.err = jpeg_std_error(&errors_);
    jpeg_.client_data = this;
    errors_.error_exit = on_error;
    errors_.emit_message = on_message;
  }
  jpeg_decoder(const jpeg_decoder&) = delete;
  jpeg_decoder& operator=(const jpeg_decoder&) = delete;
  ~jpeg_decoder() { jpeg_destroy_decompress(&jpeg_); }

  image decode() {
    trap_.run([&] {
      jpeg_create_decompress(&jpeg_);
      jpeg_mem_src(&jpeg_, file_.data(), file_.size());
      jpeg_save_markers(&jpeg_, JPEG_APP0 + 1, 0xffff);
      jpeg_read_header(&jpeg_, TRUE);
    });
    const std::int64_t width = jpeg_.image_width;
    const std::int64_t height = jpeg_.image_height;
    const auto turn = orientation_in(jpeg_.marker_list);
    if (jpeg_.out_color_space != JCS_CMYK) jpeg_.out_color_space = JCS_RGB;

    std::vector<std::uint8_t> samples(detail::checked_sample_count(width, height));
    std::vector<std::uint8_t> row(static_cast<std::size_t>(4 * width));
    trap_.run([&] {
      jpeg_start_decompress(&jpeg_);
      for (std::int64_t y = 0; y < height; ++y) {
        JSAMPROW destination = row.data();
        jpeg_read_scanlines(&jpeg_, &destination, 1);
        store_row(row.data(), samples.data() + 3 * width * y);
      }
      jpeg_finish_decompress(&jpeg_);
    });
    return detail::upright({width, height, std::move(samples)}, turn);
  }

private:
  void store_row(const std::uint8_t* row, std::uint8_t* rgb) const {
    const std::int64_t width = jpeg_.image_width;
    if (jpeg_.out_color_space != JCS_CMYK) {
      std::copy_n(row, 3 * width, rgb);
      return;
    }
    for (std::int64_t x = 0; x < width; ++x) cmyk_to_rgb(row + 4 * x, rgb + 3 * x);
  }

  static jpeg_decoder& owner_of(j_common_ptr jpeg) { return *static_cast<jpeg_decoder*>(jpeg->client_data); }

  static void on_error(j_common_ptr jpeg) {
    std::array<char, JMSG_LENGTH_MAX> message{};
    jpeg->err->format_message(jpeg, message.data());
    const bool ended = jpeg->err->msg_code == JWRN_JPEG_EOF;
    owner_of(jpeg).trap_.fail(ended ? detail::cut_off : message.data());
  }

  // libjpeg only warns of missing or damaged pixels, and paints them grey. The warnings that are let pass
  // concern oddities of real cameras' files that leave the pixels whole.
  static void on_message(j_common_ptr jpeg, int level) {
    constexpr std::array harmless{JWRN_ADOBE_XFORM, JWRN_JFIF_MAJOR, JWRN_NOT_SEQUENTIAL};
    const bool is_padding =
        jpeg->err->msg_code == JWRN_EXTRANEOUS_DATA && owner_of(jpeg).is_padding(jpeg->err->msg_parm.i[0]);
    if (level < 0 && !is_padding && std::ranges::count(harmless, jpeg->err->msg_code) == 0) on_error(jpeg);
  }

  /// Judges the `count` bytes that libjpeg has just skipped on its way to a marker. Cameras pad a scan with a
  /// few bytes of any kind, and then with any number of zeros. So the zeros must start about where the scan
  /// ended. If they start later, the decoder has lost its place; if earlier, they have replaced pixels.
  bool is_padding(std::ptrdiff_t count) const {
    constexpr std::ptrdiff_t few = 16;
    if (jpeg_.input_scan_number == 0 || count <= few) return true;
    // The decoder stands after the marker, which is one or more bytes 0xff and a code.
    const auto skip = [&](const auto& from, int byte) {
      return std::find_if(from, file_.rend(), [&](int each) { return each != byte; });
    };
    const auto padding = skip(file_.rend() - (jpeg_.src->next_input_byte - 1 - file_.data()), 0xff);
    return std::abs(skip(padding, 0) - padding - count) <= few;
  }

  std::vector<std::uint8_t> file_;
  detail::error_trap trap_;
  jpeg_error_mgr errors_{};
  jpeg_decompress_struct jpeg_{};
};

}  // namespace

image detail::read_jpeg(std::FILE* file) { return jpeg_decoder(read_rest(file)).decode(); }

}  // namespace examples
