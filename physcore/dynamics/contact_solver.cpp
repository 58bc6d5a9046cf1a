#include "physcore/dynamics/contact_solver.h"

#include "physcore/simd/float8.h"

#include <cstddef>

namespace physcore::dynamics {
namespace {

static_assert(offsetof(BodyInertia, inverse_mass) == 0 && offsetof(BodyInertia, inverse_inertia) == sizeof(Vec3));

/// See `forget_blows`. A few bodies bear little more than their own weight, and can take their time. In a heap, or
/// under a limb, the load has to build up faster.
constexpr float kLoadGrowth = 0.2f;
constexpr float kSlowApproach = 0.005f;
constexpr float kStackedPace = 10;

/// See `solve_blows`. Approaches are shares of the fastest push out of an overlap.
constexpr float kHardApproach = 0.3f;
constexpr int kBlowPasses = 6;

/// What spare lanes read.
constexpr Patch kSparePatch{.normal = {0, 1, 0}};

constexpr int in_floats(std::size_t bytes) { return static_cast<int>(bytes / sizeof(float)); }

constexpr int point_offset(int index, std::size_t member) {
    return in_floats(offsetof(Patch, points) + index * sizeof(PatchPoint) + member);
}

#define PHYSCORE_KERNEL "physcore/dynamics/contact_solver.inl"
#include "physcore/simd/compile_kernel.inl"

}  // namespace

void run_contact_pass(Pass pass, std::span<ContactBatch> batches, const ContactContext& context) {
    PHYSCORE_DISPATCH(context.use_avx2, run_pass(pass, batches.data(), batches.data() + batches.size(), context));
}

}  // namespace physcore::dynamics
