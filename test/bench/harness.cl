// The benchmark's own kernels. They share no code with the library's.

enum { U8, I8, U16, I16, U32, I32, I64, F16, BF16, F32, BOOLEAN };

uint scrambled(uint bits) {
  bits = (bits ^ bits >> 16) * 0x7feb352d;
  bits = (bits ^ bits >> 15) * 0x846ca68b;
  return bits ^ bits >> 16;
}

// Floats lie in [-1, 1), 8-bit integers anywhere, and the others in [-4096, 4096) or [0, 8192).
kernel void fill(global uchar* data, ulong count, int type, uint seed) {
  const size_t i = get_global_id(0);
  if (i >= count) return;
  const uint bits = scrambled((uint)i + scrambled(seed));
  const float real = (int)bits * 0x1p-31f;
  const int integer = (int)(bits % 8192) - (type == U16 || type == U32 ? 0 : 4096);
  if (type == U8 || type == I8) data[i] = (uchar)bits;
  if (type == BOOLEAN) data[i] = bits & 1;
  if (type == U16 || type == I16) ((global short*)data)[i] = (short)integer;
  if (type == U32 || type == I32) ((global int*)data)[i] = integer;
  if (type == I64) ((global long*)data)[i] = integer;
  if (type == F16) vstore_half(real, i, (global half*)data);
  if (type == BF16) ((global ushort*)data)[i] = (ushort)(as_uint(real) >> 16);
  if (type == F32) ((global float*)data)[i] = real;
}

long bits_at(const global uchar* data, size_t i, int type) {
  if (type == U8 || type == BOOLEAN) return data[i];
  if (type == I8) return (char)data[i];
  if (type == I16) return ((const global short*)data)[i];
  if (type == U16 || type == F16 || type == BF16) return ((const global ushort*)data)[i];
  if (type == I32) return ((const global int*)data)[i];
  return type == I64 ? ((const global long*)data)[i] : ((const global uint*)data)[i];
}

float value_of(long bits, int type) {
  const ushort narrow = (ushort)bits;
  if (type == F16) return vload_half(0, (const half*)&narrow);
  return type == BF16 ? as_float((uint)bits << 16) : type == F32 ? as_float((uint)bits) : (float)bits;
}

// Counts the elements that differ. If `error` is not 0, they may be that far apart before the store, which
// can then round them to neighbouring values.
kernel void compare(const global uchar* found, const global uchar* wanted, ulong count, int type, float error,
                    global uint* differences) {
  const size_t i = get_global_id(0);
  if (i >= count || bits_at(found, i, type) == bits_at(wanted, i, type)) return;
  const float one = value_of(bits_at(found, i, type), type), other = value_of(bits_at(wanted, i, type), type);
  const float unit = type == F16 ? 0x1p-10f : type == BF16 ? 0x1p-7f : 0x1p-23f;
  const float step =
      type < F16 ? 1.0f : fmax(unit * fmax(fabs(one), fabs(other)), type == F16 ? 0x1p-24f : 0.0f);
  const bool close =
      error > 0.0f ? fabs(one - other) <= error + step && !isinf(step) : type >= F16 && one == other;
  if (!close) atomic_inc(differences);
}

kernel void copy_16(const global uint4* from, global uint4* to) {
  to[get_global_id(0)] = from[get_global_id(0)];
}
kernel void copy_32(const global uint8* from, global uint8* to) {
  to[get_global_id(0)] = from[get_global_id(0)];
}
kernel void copy_64(const global uint16* from, global uint16* to) {
  to[get_global_id(0)] = from[get_global_id(0)];
}

kernel void nothing(void) {}
kernel void nothing_with_two(const global float* input, global half* output) {}
kernel void nothing_with_three(const global float* input, global half* output, const global uint* table) {}
