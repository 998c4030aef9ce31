#pragma once

// The kernels keep vectors in arrays, which those of unknown length don't allow. Arm uses NEON.
// The few CPUs that have SSSE3 but not SSE4 aren't worth a fifth of the compiler's time.
#define HWY_DISABLED_TARGETS (HWY_SVE | HWY_SVE2 | HWY_SVE_256 | HWY_SVE2_128 | HWY_RVV | HWY_SSSE3)
