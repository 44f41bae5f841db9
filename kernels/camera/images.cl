// Planes that are image2d objects. No struct can hold one, so they travel from function to function as three
// parameters, of which a frame with fewer planes repeats the last. For buffers a number stands in for them.
//
// IMAGE_KIND     the host's `image_kind`: 0 for buffers. The other options are only for images
// WRITES_IMAGES  the launch writes them. OpenCL 1.2 lets it either read or write an image
// SAMPLE_BYTES   see format.cl
#pragma once

#include "common/types.cl"

#if IMAGE_KIND == 0

#define IMAGE_PARAMETERS int no_images
#define IMAGES no_images

#else

#define IMAGES first_image, second_image, third_image
#define HOLDS_FRACTIONS (IMAGE_KIND % 2 == 1)
#define LARGEST_SAMPLE (SAMPLE_BYTES == 1 ? 255.0f : 65535.0f)

// Between the order of a texel in memory and that of OpenCL's functions, which is always R, G, B, A.
INLINE uint4 reordered(uint4 texel) { return IMAGE_KIND > 2 ? texel.zyxw : texel; }

#if WRITES_IMAGES

#define IMAGE_PARAMETERS \
  write_only image2d_t first_image, write_only image2d_t second_image, write_only image2d_t third_image

INLINE void write_texel(write_only image2d_t image, int x, int y, uint4 texel) {
#if HOLDS_FRACTIONS
  write_imagef(image, (int2)(x, y), convert_float4(reordered(texel)) * (1.0f / LARGEST_SAMPLE));
#else
  write_imageui(image, (int2)(x, y), reordered(texel));
#endif
}

#else

#define IMAGE_PARAMETERS \
  read_only image2d_t first_image, read_only image2d_t second_image, read_only image2d_t third_image

constant sampler_t whole_texels = CLK_NORMALIZED_COORDS_FALSE | CLK_ADDRESS_NONE | CLK_FILTER_NEAREST;

INLINE uint4 samples_of(float4 fractions) {
  return as_uint4(fractions * LARGEST_SAMPLE + ROUNDING_BIAS) & 0xffff;
}

INLINE uint4 read_texel(read_only image2d_t image, int x, int y) {
#if HOLDS_FRACTIONS
  return reordered(samples_of(read_imagef(image, whole_texels, (int2)(x, y))));
#else
  return reordered(read_imageui(image, whole_texels, (int2)(x, y)));
#endif
}

#endif
#endif
