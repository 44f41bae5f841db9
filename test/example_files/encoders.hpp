// Makes the kinds of JPEG and PNG file that the examples read but never write.
#pragma once

#include <cstdint>
#include <cstdio>
#include <cstdlib>
#include <string>
#include <vector>

#include <jpeglib.h>
#include <png.h>
#include <zlib.h>

/// A big-endian TIFF header, and one directory with one entry: the tag 0x112, of one short.
inline std::string exif_block(std::uint8_t orientation) {
  std::string block("MM\0*\0\0\0\10\0\1\1\22\0\3\0\0\0\1\0?\0\0\0\0\0\0", 26);
  block[block.find('?')] = static_cast<char>(orientation);
  return block;
}

/// Adds a chunk before the first one named `next`.
inline std::string with_png_chunk(std::string file, const char* next, const char* name,
                                  const std::string& data) {
  std::string chunk = std::string(4, '\0') + name + data + std::string(4, '\0');
  auto* bytes = reinterpret_cast<png_bytep>(chunk.data());
  const auto size = static_cast<png_uint_32>(data.size());
  png_save_uint_32(bytes, size);
  png_save_uint_32(bytes + 8 + size, static_cast<png_uint_32>(crc32(0, bytes + 4, 4 + size)));
  return file.insert(file.find(next) - 4, chunk);
}

struct png_kind {
  int color_type = PNG_COLOR_TYPE_RGB;
  int bit_depth = 8;
  int interlace = PNG_INTERLACE_NONE;
  std::vector<png_color> palette = {};
};

/// `bytes` holds the rows as the file does: packed, and big-endian.
inline std::string encode_png(unsigned width, unsigned height, std::vector<std::uint8_t> bytes,
                              const png_kind& kind) {
  std::string file;
  png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, nullptr, nullptr, nullptr);
  png_infop info = png_create_info_struct(png);
  const auto append = [](png_structp writer, png_bytep data, std::size_t size) {
    static_cast<std::string*>(png_get_io_ptr(writer))->append(data, data + size);
  };
  png_set_user_limits(png, width, height);
  png_set_write_fn(png, &file, append, [](png_structp) {});
  png_set_IHDR(png, info, width, height, kind.bit_depth, kind.color_type, kind.interlace,
               PNG_COMPRESSION_TYPE_DEFAULT, PNG_FILTER_TYPE_DEFAULT);
  if (!kind.palette.empty()) {
    const png_byte transparent = 0;
    png_set_PLTE(png, info, kind.palette.data(), static_cast<int>(kind.palette.size()));
    png_set_tRNS(png, info, &transparent, 1, nullptr);
  }
  std::vector<png_bytep> rows(height);
  for (std::size_t y = 0; y < height; ++y) rows[y] = &bytes[y * (bytes.size() / height)];
  png_set_rows(png, info, rows.data());
  png_write_png(png, info, PNG_TRANSFORM_IDENTITY, nullptr);
  png_destroy_write_struct(&png, &info);
  return file;
}

struct jpeg_kind {
  J_COLOR_SPACE color_space = JCS_RGB;
  bool progressive = false;
  std::uint8_t orientation = 0;  // No EXIF block if 0.
};

/// Each pixel of `blocks` becomes a flat 8x8 block, which JPEG stores exactly: the quality is 100, and
/// colours are neither converted nor subsampled.
inline std::string encode_jpeg(unsigned columns, unsigned rows, const std::vector<std::uint8_t>& blocks,
                               const jpeg_kind& kind) {
  const std::size_t channels = blocks.size() / columns / rows;
  jpeg_error_mgr errors{};
  jpeg_compress_struct jpeg{};
  jpeg.err = jpeg_std_error(&errors);
  jpeg_create_compress(&jpeg);
  unsigned char* data = nullptr;
  unsigned long size = 0;
  jpeg_mem_dest(&jpeg, &data, &size);

  jpeg.image_width = 8 * columns;
  jpeg.image_height = 8 * rows;
  jpeg.input_components = static_cast<int>(channels);
  jpeg.in_color_space = kind.color_space;
  jpeg_set_defaults(&jpeg);
  jpeg_set_colorspace(&jpeg, kind.color_space);
  jpeg_set_quality(&jpeg, 100, TRUE);
  if (kind.progressive) jpeg_simple_progression(&jpeg);
  jpeg_start_compress(&jpeg, TRUE);

  if (kind.orientation != 0) {
    const std::string exif = std::string("Exif\0\0", 6) + exif_block(kind.orientation);
    jpeg_write_marker(&jpeg, JPEG_APP0 + 1, reinterpret_cast<const JOCTET*>(exif.data()), 32);
  }
  std::vector<std::uint8_t> line(channels * 8 * columns);
  for (std::size_t y = 0; y < jpeg.image_height; ++y) {
    for (std::size_t i = 0; i < line.size(); ++i) {
      line[i] = blocks[(y / 8 * columns + i / channels / 8) * channels + i % channels];
    }
    JSAMPROW source = line.data();
    jpeg_write_scanlines(&jpeg, &source, 1);
  }
  jpeg_finish_compress(&jpeg);
  jpeg_destroy_compress(&jpeg);
  std::string file(data, data + size);
  std::free(data);
  return file;
}
