// The type in which products are added up.
//
// INTEGER_SUMS  the weights are integers
#pragma once

#if INTEGER_SUMS
typedef int sum_type;
#else
typedef float sum_type;
#endif
