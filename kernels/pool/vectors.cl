// What the CPU kernels for sliding windows share. A vector is LANES neighbours along the innermost axis.

typedef VECTOR(PARTIAL) partials;

// One output of the vector at `first`. Only the first `elements` lanes exist: the epilogue must not look at
// the others, and they become zeros.
INLINE output_type finished_lane(const epilogue_state* fused, const partials* whole, long lane, divisor by,
                                 int elements, coordinate first) {
  const coordinate at =
      advanced(first, INPUT_INNER_AXIS, elements < LANES ? min((int)lane, elements - 1) : (index_t)lane);
  const output_type result = finished(fused, ((const partial*)whole)[lane], by, at);
  return lane < elements ? result : 0;
}
