#include <numeric>

#include "common/image_file.hpp"
#include "example_files/encoders.hpp"
#include "example_files/scratch_folder.hpp"
#include "support/catch.hpp"

namespace {

using Catch::Matchers::ContainsSubstring;
using bytes = std::vector<std::uint8_t>;

examples::image decode(std::string_view file) {
  const scratch_folder folder;
  return examples::read_image(folder.write("photo", file));
}

bytes samples_of(std::string_view file) { return std::get<bytes>(decode(file).samples); }

/// The first `channels` samples of the top left pixel of each 8x8 block.
bytes block_corners(const examples::image& image, std::int64_t channels) {
  bytes corners;
  for (std::int64_t y = 0; y < image.height; y += 8) {
    for (std::int64_t x = 0; x < image.width; x += 8) {
      const auto pixel = std::get<bytes>(image.samples).begin() + 3 * (y * image.width + x);
      corners.insert(corners.end(), pixel, pixel + channels);
    }
  }
  return corners;
}

bytes ramp(std::size_t size) {
  bytes values(size);
  std::iota(values.begin(), values.end(), std::uint8_t{0});
  return values;
}

}  // namespace

TEST_CASE("Every kind of PNG becomes RGB") {
  CHECK(samples_of(encode_png(2, 1, {7, 200}, {PNG_COLOR_TYPE_GRAY})) == bytes{7, 7, 7, 200, 200, 200});
  CHECK(samples_of(encode_png(2, 1, {0b0100'0000}, {PNG_COLOR_TYPE_GRAY, 1})) ==
        bytes{0, 0, 0, 255, 255, 255});
  CHECK(samples_of(encode_png(2, 1, {7, 0, 9, 99}, {PNG_COLOR_TYPE_GRAY_ALPHA})) == bytes{7, 7, 7, 9, 9, 9});
  CHECK(samples_of(encode_png(2, 1, {1, 2, 3, 0, 4, 5, 6, 99}, {PNG_COLOR_TYPE_RGBA})) ==
        bytes{1, 2, 3, 4, 5, 6});
  const png_kind palette{
      .color_type = PNG_COLOR_TYPE_PALETTE, .bit_depth = 4, .palette = {{1, 2, 3}, {4, 5, 6}}};
  CHECK(samples_of(encode_png(2, 1, {0x10}, palette)) == bytes{4, 5, 6, 1, 2, 3});
  CHECK(samples_of(encode_png(9, 7, ramp(189), {.interlace = PNG_INTERLACE_ADAM7})) == ramp(189));
}

TEST_CASE("A 16-bit PNG keeps its 16 bits") {
  using words = std::vector<std::uint16_t>;
  const auto rgb = decode(encode_png(1, 1, {0x12, 0x34, 0, 1, 0xff, 0xfe}, {.bit_depth = 16}));
  CHECK(std::get<words>(rgb.samples) == words{0x1234, 1, 0xfffe});
  const auto grey = decode(encode_png(1, 1, {0xab, 0xcd, 0, 0}, {PNG_COLOR_TYPE_GRAY_ALPHA, 16}));
  CHECK(std::get<words>(grey.samples) == words{0xabcd, 0xabcd, 0xabcd});
}

TEST_CASE("Every kind of JPEG becomes RGB") {
  const bytes colors{250, 20, 30, 40, 150, 60};
  CHECK(block_corners(decode(encode_jpeg(2, 1, colors, {})), 3) == colors);
  CHECK(block_corners(decode(encode_jpeg(2, 1, colors, {.progressive = true})), 3) == colors);
  CHECK(block_corners(decode(encode_jpeg(1, 1, {77}, {JCS_GRAYSCALE})), 3) == bytes{77, 77, 77});
  CHECK(block_corners(decode(encode_jpeg(1, 1, {90, 128, 128}, {JCS_YCbCr})), 3) == bytes{90, 90, 90});
  CHECK(block_corners(decode(encode_jpeg(1, 1, {255, 0, 100, 51}, {JCS_CMYK})), 3) == bytes{51, 0, 20});
}

TEST_CASE("A JPEG or PNG is turned as its EXIF orientation says") {
  const std::vector<bytes> upright{{1, 2, 3, 4, 5, 6}, {3, 2, 1, 6, 5, 4}, {6, 5, 4, 3, 2, 1},
                                   {4, 5, 6, 1, 2, 3}, {1, 4, 2, 5, 3, 6}, {4, 1, 5, 2, 6, 3},
                                   {6, 3, 5, 2, 4, 1}, {3, 6, 2, 5, 1, 4}};
  for (std::uint8_t tag = 1; tag <= 8; ++tag) {
    CAPTURE(int{tag});
    const auto image =
        decode(encode_jpeg(3, 2, upright[0], {.color_space = JCS_GRAYSCALE, .orientation = tag}));
    CHECK(image.width == (tag <= 4 ? 24 : 16));
    CHECK(block_corners(image, 1) == upright[tag - 1U]);
    for (const char* next : {"IDAT", "IEND"}) {
      const auto png = decode(
          with_png_chunk(encode_png(3, 2, upright[0], {PNG_COLOR_TYPE_GRAY}), next, "eXIf", exif_block(tag)));
      CHECK(png.width == (tag <= 4 ? 3 : 2));
      CHECK(png.samples == decode(encode_png(6, 1, upright[tag - 1U], {PNG_COLOR_TYPE_GRAY})).samples);
    }
  }
}

TEST_CASE("A 16-bit PNG is turned too, and an orientation that makes no sense is ignored") {
  using words = std::vector<std::uint16_t>;
  const auto samples_with = [](const std::string& exif) {
    const std::string file = encode_png(2, 1, {1, 0, 2, 0}, {PNG_COLOR_TYPE_GRAY, 16});
    return std::get<words>(decode(with_png_chunk(file, "IEND", "eXIf", exif)).samples);
  };
  CHECK(samples_with(exif_block(2)) == words{512, 512, 512, 256, 256, 256});
  for (const std::string& exif : {exif_block(9), exif_block(2).substr(0, 12), std::string("no")})
    CHECK(samples_with(exif) == words{256, 256, 256, 512, 512, 512});
}

TEST_CASE("A file that is cut off anywhere is refused") {
  const std::string file = GENERATE(encode_png(4, 4, ramp(48), {}), encode_jpeg(4, 4, ramp(48), {}),
                                    encode_jpeg(4, 4, ramp(48), {.progressive = true}));
  for (std::size_t size = 1; size < file.size(); ++size) {
    CAPTURE(size);
    REQUIRE_THROWS_WITH(decode(file.substr(0, size)), ContainsSubstring("cut off"));
  }
}

TEST_CASE("Damaged pixels are refused") {
  std::string png = encode_png(4, 4, ramp(48), {});
  png[png.find("IDAT") + 10] ^= 1;
  CHECK_THROWS_WITH(decode(png), ContainsSubstring("IDAT"));

  std::string jpeg = encode_jpeg(4, 4, ramp(48), {});
  jpeg.erase(jpeg.size() - 22, 20);
  CHECK_THROWS_WITH(decode(jpeg), ContainsSubstring("premature end"));
}

TEST_CASE("A JPEG may be padded, but much data left over from a scan means damage") {
  const std::string jpeg = encode_jpeg(4, 4, ramp(48), {.progressive = GENERATE(false, true)});
  const auto with_filler = [&](std::size_t place, std::size_t count, char filler) {
    return std::string(jpeg).insert(place, count, filler);
  };
  const std::size_t end = jpeg.size() - 2;
  CHECK(samples_of(with_filler(jpeg.find("\xff\xdb"), 100, 'x')) == samples_of(jpeg));
  CHECK(samples_of(with_filler(end, 12, 'x')) == samples_of(jpeg));
  for (const std::size_t zeros : {64U, 100'000U}) {
    CHECK(samples_of(with_filler(end, zeros, 0)) == samples_of(jpeg));
    CHECK(samples_of(with_filler(end, zeros, 0).insert(end + zeros, 40, '\xff')) == samples_of(jpeg));
  }
  CHECK_THROWS_WITH(decode(with_filler(end, 100, 'x')), ContainsSubstring("extraneous bytes"));
  CHECK_THROWS_WITH(decode(with_filler(end, 64, 0).insert(end, 100, 'x')),
                    ContainsSubstring("extraneous bytes"));
}

TEST_CASE("Zeros in place of a JPEG's last pixels are no padding") {
  bytes noise(3 * 16 * 16);
  for (std::size_t each = 0; each < noise.size(); ++each)
    noise[each] = static_cast<std::uint8_t>(each * each * 37 / 5);
  std::string jpeg = encode_jpeg(16, 16, noise, {});
  jpeg.replace(jpeg.size() - 302, 300, GENERATE(300U, 100'000U), '\0');
  CHECK_THROWS_WITH(decode(jpeg), ContainsSubstring("Corrupt JPEG data"));
}

TEST_CASE("What is no image gets one line with its name and the cause") {
  const scratch_folder folder;
  const auto check = [](const std::filesystem::path& path, const std::string& cause) {
    CHECK_THROWS_WITH(examples::read_image(path), "cannot read " + path.string() + ": " + cause);
  };
  check(folder / "missing.png", "No such file or directory");
  check(folder / "", "Is a directory");
  check(folder.write("empty.png", ""), "the file is empty");
  check(folder.write("text.jpg", "hello\n"), "not a JPEG or PNG image");
  check(folder.write("other.png", "\x89HDF and more"), "Not a PNG file");
}

TEST_CASE("A PNG may be over a million pixels wide") {
  CHECK(decode(encode_png(1'000'001, 1, bytes(1'000'001), {PNG_COLOR_TYPE_GRAY})).width == 1'000'001);
}

TEST_CASE("An image past the limit is refused from its header") {
  std::string jpeg = encode_jpeg(1, 1, {0}, {JCS_GRAYSCALE});
  jpeg.replace(jpeg.find("\xff\xc0") + 5, 4, "\xea\x60\xea\x60");
  CHECK_THROWS_WITH(decode(jpeg), ContainsSubstring("pixels, not 60000x60000"));
}
