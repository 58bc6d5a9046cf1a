#pragma once

#include "physcore/events.h"
#include "physcore/filter.h"
#include "physcore/function_ref.h"
#include "physcore/handles.h"
#include "physcore/math/transform.h"

#include <cstdint>
#include <limits>
#include <optional>

namespace physcore {

/// Which bodies a query sees.
struct QueryFilter {
    /// Put to the world's filter with each body's word. Unset, the filter is not asked.
    std::optional<FilterWord> word;

    /// Such as the body that is asking.
    BodyId ignore;

    bool triggers = false;
};

struct RayQuery {
    DVec3 origin;

    /// Of any length but 0.
    Vec3 direction;

    /// Metres.
    float max_distance = std::numeric_limits<float>::infinity();
    QueryFilter filter;
};

struct OverlapQuery {
    DTransform pose;
    QueryFilter filter;
};

/// Moves a shape in a line, without turning it.
struct SweepQuery {
    DTransform start;

    /// Of any length but 0.
    Vec3 direction;

    /// Metres.
    float max_distance = std::numeric_limits<float>::infinity();
    QueryFilter filter;
};

struct QueryHit {
    BodyId body;
    ShapePart part;

    /// How far a ray or a sweep went. For an overlap, minus its depth. Metres.
    float distance = 0;

    /// Of an overlap, or a sweep that starts in one: how far along the normal the shape must move to be free.
    float depth = 0;

    /// In the world. The normal points out of the body that was hit.
    DVec3 position;
    Vec3 normal;

    /// Of the surface there.
    SurfaceMaterial material;
};

/// What a query should do after a hit. Hits come in no particular order.
enum class Search : std::uint8_t {
    /// Any hit will do.
    kStop,
    /// Go on, with hits no farther than this one only.
    kCloser,
    /// Go on as before: take all hits, or pass over this one.
    kContinue,
};

using HitCallback = FunctionRef<Search(const QueryHit&)>;

}  // namespace physcore
