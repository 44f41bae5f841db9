// What is multiplied and what is summed. MATRIX: operands keep the input's type, for the matrix instruction.
// Otherwise they are converted to the type of the sums, which is int if INTEGER_SUMS and float if not.

#if INTEGER_SUMS
typedef int sum_type;
#else
typedef float sum_type;
#endif

#if MATRIX
typedef input_type operand_type;
#else
typedef sum_type operand_type;
#endif

// A chunk is 16 bytes of operands that are neighbours in the sum: the unit in which they move.
#define CHUNK_LENGTH ((int)(16 / sizeof(operand_type)))

// The word at `position` of a list of operands. A union would put the list in memory on a GPU.
INLINE uint packed_word(const operand_type* operands, int position) {
#if MATRIX
  return input_word(operands, position);
#else
  return as_uint(operands[position]);
#endif
}

INLINE uint word_of(uint4 words, int number) {
  return number == 0 ? words.x : number == 1 ? words.y : number == 2 ? words.z : words.w;
}

// The matrix instruction takes the input as it is; its sums start with the zero point's share taken off.
INLINE operand_type operand_of(input_type element, int zero_point) {
#if MATRIX
  return element;
#elif INTEGER_SUMS
  return element - zero_point;
#elif HAS_ZERO_POINT
  return input_to_float(element) - zero_point;
#else
  return input_to_float(element);
#endif
}

// What stands for a position outside the input.
INLINE operand_type absent_operand(int zero_point) { return MATRIX && HAS_ZERO_POINT ? zero_point : 0; }

// Turns the sums of `count` features, from `at.f` on, into outputs.
INLINE void finish_sums(output_type* results, const epilogue_state* fused, const sum_type* sums, int count,
                        coordinate at) {
  if (INTEGER_SUMS && (HAS_INTEGER_STEPS || !HAS_EPILOGUE)) {
#pragma unroll
    for (int i = 0; i < count; ++i)
      results[i] = finish_integer(fused, exactly(sums[i]), HALF_TO_EVEN, advanced(at, AXIS_F, i));
    return;
  }
  float values[LONGEST_RUN];
#pragma unroll
  for (int i = 0; i < count; ++i) values[i] = sums[i];
  epilogue_run(fused, values, count, at, AXIS_F);
#pragma unroll
  for (int i = 0; i < count; ++i) results[i] = output_from_float(values[i]);
}
