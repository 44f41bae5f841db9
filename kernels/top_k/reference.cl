// Ranks the best elements of each line, with one item for each. It keeps their positions in a heap whose root
// is the worst of them, so most elements cost one comparison.

#include "top_k/ranking.cl"
#include "top_k/reference_arguments.h"

// Puts `next` into the heap of `size` entries, in the place of that at `hole` or below it.
INLINE void sift_down(ranking given, coordinate line, global long* heap, index_t size, index_t hole,
                      entry next) {
  for (index_t child; (child = 2 * hole + 1) < size; hole = child) {
    entry worse = entry_of(given, line, (index_t)heap[child]);
    if (child + 1 < size) {
      const entry sibling = entry_of(given, line, (index_t)heap[child + 1]);
      if (is_better(worse, sibling)) worse = sibling, ++child;
    }
    if (is_better(worse, next)) break;
    heap[hole] = worse.position;
  }
  heap[hole] = next.position;
}

KERNEL void top_k_reference(top_k_reference_arguments arguments) {
  const ranking given = arguments.ranking;
  coordinate line;
  if (!find_line(given, item_index(), &line)) return;
  global long* heap = given.positions + item_index() * given.count;
  for (index_t each = given.count - 1; each >= 0; --each)
    sift_down(given, line, heap, given.count, each, entry_of(given, line, each));

  entry worst = entry_of(given, line, (index_t)heap[0]);
  for (index_t each = given.count; each < given.length; ++each) {
    const entry next = entry_of(given, line, each);
    if (next.key <= worst.key) continue;
    sift_down(given, line, heap, given.count, 0, next);
    worst = entry_of(given, line, (index_t)heap[0]);
  }

  // Moving each root to the end sorts them.
  for (index_t size = given.count - 1; size > 0; --size) {
    const entry last = entry_of(given, line, (index_t)heap[size]);
    heap[size] = heap[0];
    sift_down(given, line, heap, size, 0, last);
  }
}
