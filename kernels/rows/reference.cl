// Any function of statistics.cl, in any types and layouts: one item for each row.
//
// GIVES_INTEGERS  the results are those of exact.cl

#include "rows/exact.cl"
#include "rows/reference_arguments.h"

INLINE input_type element_at(rows_reference_arguments given, coordinate at) {
  return given.input[input_offset(given.input_view, at)];
}

// After a sweep, `at` is back at the start.
INLINE summary summary_of(rows_reference_arguments given, coordinate first, index_t length,
                          exact_total* exact) {
  running_total seeds = start_total(SEEDS), terms = start_total(TERMS);
  coordinate at = first;
  for (index_t each = 0; HAS_CENTRE && each < length; ++each) {
    add_term(SEEDS, &seeds, seed(input_to_float(element_at(given, at)), 1.0f), ALL_LANES, each);
    step_through(&at, first, given.row, given.input_view.extent);
  }
  const float centre = centre_of(total_of(SEEDS, seeds));
  for (index_t each = 0; each < length; ++each) {
    const input_type element = element_at(given, at);
    add_term(TERMS, &terms, term(centred(input_to_float(element), centre), (float)each), ALL_LANES, each);
    if (GIVES_INTEGERS) *exact = with_element(*exact, element, each);
    step_through(&at, first, given.row, given.input_view.extent);
  }
  return (summary){total_of(TERMS, terms), centre, (float)length};
}

KERNEL void rows_reference(rows_reference_arguments given, const epilogue_state* fused) {
  coordinate first;
  if (!numbered_box(item_index(), given.shares, given.share, &first)) return;
  const index_t length = is_element(given.output_view, first) ? volume(given.row) : 0;
  exact_total exact = exact_nothing();
  const summary row = summary_of(given, first, length, &exact);
  const row_map map = map_of(row, given.epsilon);

  coordinate at = first;
  do {
    if (output_has_plane &&
        output_plane_position(given.output_view.strides, at) >= given.output_view.plane_end)
      continue;
    global output_type* to = given.output + output_offset(given.output_view, at);
    if (!is_element(given.output_view, at)) {
      *to = 0;
    } else if (GIVES_INTEGERS) {
      *to = finish_integer(fused, exact_result(exact, length, reduced(row)), HALF_TO_EVEN, at);
    } else {
      const float result =
          REDUCES ? reduced(row) : mapped(centred(input_to_float(element_at(given, at)), map.centre), map);
      *to = output_from_float(epilogue(fused, result, at));
    }
  } while (step_through(&at, first, given.share, given.output_view.stored));
}
