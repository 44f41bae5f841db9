// Built alone, to learn whether a compiler takes the instruction of read_ahead.cl.

kernel void trial(global int* values) { __asm__ volatile("prefetch.global.L2 [%0];" ::"l"(values)); }
