// The windows of a tile along one axis, in local memory, without the zeros at their ends.
//
// TAPS  see tiles.cl
#pragma once

#include "resample/samples.cl"

// Its weights follow it.
typedef struct {
  int first, taps;
  float coverage;
} listed_window;

typedef struct {
  local int* words;
  int count, most_taps;
} window_list;

enum { WINDOW_WORDS = sizeof(listed_window) / 4 };

INLINE local listed_window* listed(window_list list, int position) {
  return (local listed_window*)(list.words + position * (WINDOW_WORDS + list.most_taps));
}

INLINE local float* listed_weights(const local listed_window* own) { return (local float*)(own + 1); }

// The list begins with the window of the output position `begin`.
INLINE void list_windows(window_list list, const sampler* taps, int axis, index_t begin) {
  for (int position = 0; position < list.count; ++position) {
    const window from = window_at(taps, axis, begin + position, TAPS);
    local listed_window* own = listed(list, position);
    int skipped = 0, kept = 0;
    for (int tap = 0; tap < (TAPS != 0 ? TAPS : from.taps); ++tap) {
      const float weight = TAPS != 0 ? fixed_weight(taps, from, tap) : weight_of(taps, from, tap);
      listed_weights(own)[tap - skipped] = weight;
      kept = weight != 0.0f ? tap - skipped + 1 : kept;
      skipped += kept == 0;
    }
    *own = (listed_window){from.first + skipped, kept, from.coverage};
  }
}

// Lists the input positions that the windows read, and returns their number. Afterwards a window's `first`
// counts in `needed`. It never lies more than `most_taps` before the end of an earlier window.
INLINE int list_needed(local int* needed, window_list list) {
  // The last `run` of those listed are adjacent, and end before the position `end`.
  int count = 0, run = 0, end = 0;
  for (int position = 0; position < list.count; ++position) {
    local listed_window* own = listed(list, position);
    const int first = own->taps != 0 ? own->first : end;
    if (first > end || end - first > min(run, list.most_taps)) run = 0, end = first;
    own->first = count - (end - first);
    for (; end < first + own->taps; ++run) needed[count++] = end++;
  }
  return count;
}

// Whether each window is the plain mean of the next `taps` positions, which is 1 or 2.
INLINE bool only_averages(window_list list, int taps) {
  for (int position = 0; position < list.count; ++position) {
    const local listed_window* own = listed(list, position);
    if (own->first != listed(list, 0)->first + taps * position || own->taps != taps || own->coverage != 1.0f)
      return false;
    if (listed_weights(own)[0] * taps != 1.0f || listed_weights(own)[taps - 1] * taps != 1.0f) return false;
  }
  return true;
}
