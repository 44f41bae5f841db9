// What clang offers on a CPU beyond OpenCL C, each with a portable twin.

#if defined(__clang__) && (defined(__x86_64__) || defined(__aarch64__))
#define CLANG_ON_CPU 1
#else
#define CLANG_ON_CPU 0
#endif

// Asks for the cache line `bytes` further on, which need not exist. The built-in `prefetch` does nothing on
// PoCL.
INLINE void fetch_ahead(const global void* from, long bytes) {
#if CLANG_ON_CPU
  __builtin_prefetch((const void*)((size_t)from + bytes));
#endif
}

// The same for a line that is needed too late to stay in the first cache.
INLINE void fetch_far_ahead(const global void* from, long bytes) {
#if CLANG_ON_CPU
  __builtin_prefetch((const void*)((size_t)from + bytes), 0, 2);
#endif
}

// Rounds half to even. PoCL's `rint` takes twenty instructions where the CPU has one.
INLINE float nearest_integer(float value) {
#if CLANG_ON_CPU && (defined(__SSE4_1__) || defined(__aarch64__))
  return __builtin_rintf(value);
#else
  return rint(value);
#endif
}
