// One tensor's type, addresses and accesses. A program includes this file once for each of its tensors, after
// defining two macros that make the names: see input.cl. The file undefines them at its end.
//
// OPTION(TYPE), OPTION(RANK)               the tensor's type and number of axes
// OPTION(INNER_AXIS), OPTION(INNER_BLOCK)  the innermost level of its layout
// OPTION(OUTER_AXIS), OPTION(OUTER_BLOCK)  the level around that

#include "common/types.cl"
#include "common/view.cl"
#include "common/words.cl"

typedef JOIN(OPTION(TYPE), _type) TENSOR(type);
enum {
  TENSOR(bytes) = JOIN(OPTION(TYPE), _bytes),
  TENSOR(is_float) = JOIN(OPTION(TYPE), _is_float),
  TENSOR(is_boolean) = JOIN(OPTION(TYPE), _is_boolean)
};

INLINE float TENSOR(to_float)(TENSOR(type) value) { return JOIN(OPTION(TYPE), _to_float)(value); }
INLINE TENSOR(type) TENSOR(from_float)(float value) { return JOIN(OPTION(TYPE), _from_float)(value); }

// Saturates, or rounds once.
INLINE TENSOR(type) TENSOR(from_integer)(long value) {
#if JOIN(OPTION(TYPE), _is_float)
  return TENSOR(from_float)(TENSOR(bytes) == 4 ? (float)value : sticky_float(value));
#elif JOIN(OPTION(TYPE), _is_boolean)
  return value != 0;
#else
  const long lowest = JOIN(OPTION(TYPE), _lowest), highest = JOIN(OPTION(TYPE), _highest);
  return (TENSOR(type))(value < lowest ? lowest : value > highest ? highest : value);
#endif
}

// What a position on one axis adds to an offset.
INLINE index_t TENSOR(term)(int axis, index_t position, index_t lead, index_t stride) {
  const unsigned_index_t padded = (unsigned_index_t)(lead + position);
  if (axis == OPTION(INNER_AXIS)) {
    if (OPTION(INNER_BLOCK) == 1) return position;
    return (index_t)(padded / OPTION(INNER_BLOCK)) * stride + (index_t)(padded % OPTION(INNER_BLOCK));
  }
  if (axis == OPTION(OUTER_AXIS) && OPTION(OUTER_BLOCK) > 1) {
    return (index_t)(padded / OPTION(OUTER_BLOCK)) * stride +
           (index_t)(padded % OPTION(OUTER_BLOCK)) * OPTION(INNER_BLOCK);
  }
  return position * stride;
}

enum { TENSOR(has_plane) = OPTION(INNER_AXIS) == AXIS_PLANE || OPTION(OUTER_AXIS) == AXIS_PLANE };

INLINE index_t TENSOR(plane_position)(strides tensor, coordinate at) {
  return (tensor.lead.y + at.y) * tensor.stride.y + tensor.lead.x + at.x;
}

INLINE index_t TENSOR(locate)(strides tensor, coordinate at) {
  index_t offset = tensor.offset + TENSOR(term)(AXIS_B, at.b, tensor.lead.b, tensor.stride.b) +
                   TENSOR(term)(AXIS_F, at.f, tensor.lead.f, tensor.stride.f);
  if (OPTION(RANK) > 5) offset += TENSOR(term)(AXIS_W, at.w, tensor.lead.w, tensor.stride.w);
  if (OPTION(RANK) > 4) offset += TENSOR(term)(AXIS_Z, at.z, tensor.lead.z, tensor.stride.z);
  if (TENSOR(has_plane))
    return offset + TENSOR(term)(AXIS_PLANE, TENSOR(plane_position)(tensor, at), 0, tensor.stride.x);
  return offset + TENSOR(term)(AXIS_Y, at.y, tensor.lead.y, tensor.stride.y) +
         TENSOR(term)(AXIS_X, at.x, tensor.lead.x, tensor.stride.x);
}

// Where an element lies in the buffer, in any layout.
INLINE index_t TENSOR(offset)(view tensor, coordinate at) { return TENSOR(locate)(tensor.strides, at); }

// Numbers the elements and block tails of a tensor, roughly in memory order, for kernels with one item for
// each. Returns false if `number` names neither.
INLINE bool TENSOR(stored_position)(view tensor, index_t number, coordinate* at) {
  const bool features_inside = OPTION(INNER_AXIS) == AXIS_F;
  if (features_inside) at->f = number % tensor.stored.f, number /= tensor.stored.f;
  at->x = number % tensor.stored.x, number /= tensor.stored.x;
  at->y = number % tensor.stored.y, number /= tensor.stored.y;
  at->z = at->w = 0;
  if (OPTION(RANK) > 4) at->z = number % tensor.stored.z, number /= tensor.stored.z;
  if (OPTION(RANK) > 5) at->w = number % tensor.stored.w, number /= tensor.stored.w;
  if (!features_inside) at->f = number % tensor.stored.f, number /= tensor.stored.f;
  at->b = number;
  return number < tensor.stored.b &&
         (!TENSOR(has_plane) || TENSOR(plane_position)(tensor.strides, *at) < tensor.plane_end);
}

// The element at `position` of an array of words.
INLINE TENSOR(type) TENSOR(element)(const uint* words, int position) {
#if JOIN(OPTION(TYPE), _bytes) == 8
  return as_long((uint2)(words[2 * position], words[2 * position + 1]));
#elif JOIN(OPTION(TYPE), _bytes) == 4
  return JOIN(as_, JOIN(OPTION(TYPE), _storage))(words[position]);
#else
  const int per_word = 4 / TENSOR(bytes);
  return (TENSOR(type))(words[position / per_word] >> (position % per_word * 8 * TENSOR(bytes)));
#endif
}

// The word at `position` of an array of elements.
INLINE uint TENSOR(word)(const TENSOR(type) * run, int position) {
#if JOIN(OPTION(TYPE), _bytes) == 8
  return (uint)(run[position / 2] >> (position % 2 * 32));
#elif JOIN(OPTION(TYPE), _bytes) == 4
  return as_uint(run[position]);
#elif JOIN(OPTION(TYPE), _bytes) == 2
  // Packed as a vector, two f16 results become one conversion on a GPU.
  return as_uint((ushort2)((ushort)run[2 * position], (ushort)run[2 * position + 1]));
#else
  return (uint)(uchar)run[4 * position] | (uint)(uchar)run[4 * position + 1] << 8 |
         (uint)(uchar)run[4 * position + 2] << 16 | (uint)(uchar)run[4 * position + 3] << 24;
#endif
}

// Runs: `count` adjacent elements, at most LONGEST_RUN, whose offset is a multiple of `alignment` elements.
// Both are constants. They move by the widest accesses that the two allow.

INLINE void TENSOR(load_run)(TENSOR(type) * run, const global TENSOR(type) * from, int count, int alignment) {
  const int access = access_bytes(count * TENSOR(bytes), alignment * TENSOR(bytes));
  uint words[LONGEST_RUN * TENSOR(bytes) / 4];
  if (access >= 4) load_words(words, from, count * TENSOR(bytes), access);
#pragma unroll
  for (int lane = 0; lane < count; ++lane)
    run[lane] = access >= 4 ? TENSOR(element)(words, lane) : from[lane];
}

INLINE void TENSOR(store_run)(global TENSOR(type) * to, const TENSOR(type) * run, int count, int alignment) {
  const int access = access_bytes(count * TENSOR(bytes), alignment * TENSOR(bytes));
  if (access < 4) {
#pragma unroll
    for (int lane = 0; lane < count; ++lane) to[lane] = run[lane];
    return;
  }
  uint words[LONGEST_RUN * TENSOR(bytes) / 4];
#pragma unroll
  for (int each = 0; each < count * TENSOR(bytes) / 4; ++each) words[each] = TENSOR(word)(run, each);
  store_words(to, words, count * TENSOR(bytes), access);
}

INLINE void TENSOR(load_floats)(float* values, const global TENSOR(type) * from, int count, int alignment) {
  TENSOR(type) run[LONGEST_RUN];
  TENSOR(load_run)(run, from, count, alignment);
#pragma unroll
  for (int lane = 0; lane < count; ++lane) values[lane] = TENSOR(to_float)(run[lane]);
}

INLINE void TENSOR(store_floats)(global TENSOR(type) * to, const float* values, int count, int alignment) {
  TENSOR(type) run[LONGEST_RUN];
#pragma unroll
  for (int lane = 0; lane < count; ++lane) run[lane] = TENSOR(from_float)(values[lane]);
  TENSOR(store_run)(to, run, count, alignment);
}

// Loads an epilogue's operand for `count` positions along `axis`. See `broadcast` for `varying_axes`.
INLINE void TENSOR(gather)(float* values, int count, const global TENSOR(type) * data, strides tensor,
                           int varying_axes, coordinate first, int axis, bool aligned) {
  const coordinate at = broadcast(first, varying_axes);
  const bool varies = (varying_axes >> axis & 1) != 0;
  if (count > 1 && varies && axis == OPTION(INNER_AXIS)) {
    // A CPU's compiler makes a vector of single loads, at any address. Elsewhere the test is on the address,
    // since a buffer over host memory may start anywhere.
    const global TENSOR(type)* from = data + TENSOR(locate)(tensor, at);
    const int bytes = count * TENSOR(bytes);
    const index_t lane = (component(tensor.lead, axis) + component(at, axis)) % OPTION(INNER_BLOCK);
    if (aligned || ((CLANG_ON_CPU || (size_t)from % access_bytes(bytes, bytes) == 0) &&
                    (OPTION(INNER_BLOCK) == 1 || lane + count <= OPTION(INNER_BLOCK)))) {
      fetch_ahead(from, 1024);
      TENSOR(load_floats)(values, from, count, CLANG_ON_CPU ? 1 : count);
      return;
    }
  }
#pragma unroll
  for (int lane = 0; lane < count; ++lane) {
    values[lane] = TENSOR(to_float)(data[TENSOR(locate)(tensor, advanced(at, axis, varies ? lane : 0))]);
  }
}

#undef TENSOR
#undef OPTION
