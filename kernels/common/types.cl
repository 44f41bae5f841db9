// The data types. Each has a storage type, its properties, and conversions to and from float.
//
// From float, integers round half to even and saturate, with NaN as 0; f16 and bf16 round half to even and
// overflow to infinity. No extension is needed.
#pragma once

#include "common/cpu.cl"

// Adding this to a float below 2^22 in size leaves the nearest integer in the low bits. GPUs add and mask
// several times faster than they convert.
#define ROUNDING_BIAS 0x1.8p23f

INLINE float small_integer_to_float(int value) {
  return as_float(as_int(ROUNDING_BIAS) + value) - ROUNDING_BIAS;
}

INLINE int small_integer_from_float(float value, float lowest, float highest) {
  // fmax turns NaN into `lowest`, which is already right for an unsigned type.
  const float number = lowest < 0.0f && is_nan(value) ? 0.0f : value;
  return as_int(fmin(fmax(number, lowest), highest) + ROUNDING_BIAS) - as_int(ROUNDING_BIAS);
}

// For a wide integer on its way to a 16-bit float: 24 bits, of which the last is set if any after it was.
// Rounding that again gives what rounding the integer once would.
INLINE float sticky_float(long value) {
  const ulong magnitude = abs(value);
  const ulong dropped = (1UL << max(40 - (int)clz(magnitude), 0)) - 1;
  const float kept = (float)((magnitude | ((magnitude & dropped) + dropped)) & ~dropped);
  return value < 0 ? -kept : kept;
}

typedef uchar u8_type;
#define u8_storage uchar
#define u8_bytes 1
#define u8_is_float 0
#define u8_is_half 0
#define u8_is_boolean 0
#define u8_lowest 0
#define u8_highest UCHAR_MAX
#define u8_exceeds_int 0
INLINE float u8_to_float(uchar value) { return small_integer_to_float(value); }
INLINE uchar u8_from_float(float value) { return (uchar)small_integer_from_float(value, 0, UCHAR_MAX); }

typedef char i8_type;
#define i8_storage char
#define i8_bytes 1
#define i8_is_float 0
#define i8_is_half 0
#define i8_is_boolean 0
#define i8_lowest CHAR_MIN
#define i8_highest CHAR_MAX
#define i8_exceeds_int 0
INLINE float i8_to_float(char value) { return small_integer_to_float(value); }
INLINE char i8_from_float(float value) { return (char)small_integer_from_float(value, CHAR_MIN, CHAR_MAX); }

typedef ushort u16_type;
#define u16_storage ushort
#define u16_bytes 2
#define u16_is_float 0
#define u16_is_half 0
#define u16_is_boolean 0
#define u16_lowest 0
#define u16_highest USHRT_MAX
#define u16_exceeds_int 0
INLINE float u16_to_float(ushort value) { return small_integer_to_float(value); }
INLINE ushort u16_from_float(float value) { return (ushort)small_integer_from_float(value, 0, USHRT_MAX); }

typedef short i16_type;
#define i16_storage short
#define i16_bytes 2
#define i16_is_float 0
#define i16_is_half 0
#define i16_is_boolean 0
#define i16_lowest SHRT_MIN
#define i16_highest SHRT_MAX
#define i16_exceeds_int 0
INLINE float i16_to_float(short value) { return small_integer_to_float(value); }
INLINE short i16_from_float(float value) {
  return (short)small_integer_from_float(value, SHRT_MIN, SHRT_MAX);
}

typedef uint u32_type;
#define u32_storage uint
#define u32_bytes 4
#define u32_is_float 0
#define u32_is_half 0
#define u32_is_boolean 0
#define u32_lowest 0
#define u32_highest UINT_MAX
#define u32_exceeds_int 1
INLINE float u32_to_float(uint value) { return (float)value; }
INLINE uint u32_from_float(float value) {
  return is_nan(value) ? 0 : value >= 0x1p32f ? UINT_MAX : (uint)nearest_integer(fmax(value, 0.0f));
}

typedef int i32_type;
#define i32_storage int
#define i32_bytes 4
#define i32_is_float 0
#define i32_is_half 0
#define i32_is_boolean 0
#define i32_lowest INT_MIN
#define i32_highest INT_MAX
#define i32_exceeds_int 0
INLINE float i32_to_float(int value) { return (float)value; }
INLINE int i32_from_float(float value) {
  return is_nan(value) ? 0 : value >= 0x1p31f ? INT_MAX : (int)nearest_integer(fmax(value, -0x1p31f));
}

typedef long i64_type;
#define i64_storage long
#define i64_bytes 8
#define i64_is_float 0
#define i64_is_half 0
#define i64_is_boolean 0
#define i64_lowest LONG_MIN
#define i64_highest LONG_MAX
#define i64_exceeds_int 1
INLINE float i64_to_float(long value) { return (float)value; }
INLINE long i64_from_float(float value) {
  return is_nan(value) ? 0 : value >= 0x1p63f ? LONG_MAX : (long)nearest_integer(fmax(value, -0x1p63f));
}

typedef ushort f16_type;
#define f16_storage ushort
#define f16_bytes 2
#define f16_is_float 1
#define f16_is_half 1
#define f16_is_boolean 0
#if defined(__clang__) && (defined(__F16C__) || defined(__aarch64__))
// On a CPU these become one instruction for a whole vector, where the library's functions stay scalar.
INLINE float f16_to_float(ushort bits) { return __builtin_load_halff((const half*)&bits); }
INLINE ushort f16_from_float(float value) {
  ushort bits;
  __builtin_store_halff(value, (half*)&bits);
  return bits;
}
#else
INLINE float f16_to_float(ushort bits) { return vload_half(0, (const half*)&bits); }
INLINE ushort f16_from_float(float value) {
  ushort bits;
  vstore_half(value, 0, (half*)&bits);
  return bits;
}
#endif

typedef ushort bf16_type;
#define bf16_storage ushort
#define bf16_bytes 2
#define bf16_is_float 1
#define bf16_is_half 0
#define bf16_is_boolean 0
INLINE float bf16_to_float(ushort bits) { return as_float((uint)bits << 16); }
INLINE ushort bf16_from_float(float value) {
  const uint bits = as_uint(value);
  return (ushort)(is_nan(value) ? (bits >> 16) | 0x40 : (bits + 0x7fff + ((bits >> 16) & 1)) >> 16);
}

typedef float f32_type;
#define f32_storage float
#define f32_bytes 4
#define f32_is_float 1
#define f32_is_half 0
#define f32_is_boolean 0
INLINE float f32_to_float(float value) { return value; }
INLINE float f32_from_float(float value) { return value; }

typedef uchar boolean_type;
#define boolean_storage uchar
#define boolean_bytes 1
#define boolean_is_float 0
#define boolean_is_half 0
#define boolean_is_boolean 1
#define boolean_lowest 0
#define boolean_highest 1
#define boolean_exceeds_int 0
INLINE float boolean_to_float(uchar value) { return small_integer_to_float(value); }
// By the bits, since a device may compare subnormal numbers as zeros.
INLINE uchar boolean_from_float(float value) { return as_uint(value) << 1 != 0; }
