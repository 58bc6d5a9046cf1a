// The part of `World` that casts rays and shapes.

#include "physcore/collision/queries.h"
#include "physcore/dynamics/checks.h"
#include "physcore/dynamics/tolerances.h"
#include "physcore/dynamics/world_state.h"
#include "physcore/world.h"

#include <algorithm>
#include <limits>
#include <tuple>

namespace physcore {

using namespace dynamics;

namespace {

/// Passes one query's hits from each body's shape on to the caller.
class HitRelay {
public:
    HitRelay(const WorldState& world, const QueryFilter& filter, float max_distance, HitCallback on_hit)
        : world_(world), scope_(world), filter_(filter), limit_(max_distance), on_hit_(on_hit) {}

    /// Hits beyond this are no longer wanted.
    [[nodiscard]] float limit() const { return limit_; }

    /// Runs `test` unless the filter hides the body. False once the caller has had enough.
    bool visit(ProxyId index, bool is_overlap, FunctionRef<bool(const RigidBody&, collision::HitCallback)> test) {
        const RigidBody& body = world_.bodies[index];
        const BodyId id = world_.bodies.id(index);
        if (id == filter_.ignore || (body.def.trigger && !filter_.triggers)) return true;
        if (filter_.ignore && body.def.owner == filter_.ignore) return true;
        if (filter_.word && world_.def.filter && !world_.def.filter(*filter_.word, body.def.filter)) return true;
        return test(body, [&](const collision::Hit& hit) {
            const float distance = is_overlap ? -hit.depth : hit.distance;
            if (distance > limit_) return collision::Search::kContinue;
            const bool on_mesh = body.def.shape.has_mesh();
            const Search answer = on_hit_({.body = id,
                                           .part = {hit.sub_shape, on_mesh ? hit.triangle : kNoTriangle},
                                           .distance = distance,
                                           .depth = hit.depth,
                                           .position = hit.position,
                                           .normal = hit.normal,
                                           .material = hit.material != nullptr ? *hit.material : body.def.material});
            if (answer == Search::kStop) return collision::Search::kStop;
            if (answer != Search::kCloser) return collision::Search::kContinue;
            limit_ = distance;
            return is_overlap ? collision::Search::kContinue : collision::Search::kClip;
        });
    }

private:
    const WorldState& world_;
    CallScope scope_;
    const QueryFilter& filter_;
    float limit_;
    HitCallback on_hit_;
};

Result<> check_cast(Vec3 direction, float max_distance) {
    if (!is_finite(direction) || direction == Vec3{}) return fail("the direction must be finite and not zero");
    return check_range("the distance", max_distance, 0, std::numeric_limits<double>::infinity());
}

Result<> check_query_shape(const Shape& shape, const DTransform& pose) {
    if (!shape) return fail("the query needs a shape");
    return check_pose("the position", pose);
}

using Cast = FunctionRef<bool(Vec3 direction, float limit, const RigidBody&, collision::HitCallback)>;

template <class Query>
void cast_through(const WorldState& world, const Aabb& start, const Query& query, HitCallback on_hit, Cast cast) {
    const Vec3 direction = to_float(normalize(to_double(query.direction)));
    HitRelay relay(world, query.filter, std::min<float>(query.max_distance, 4 * kMaxCoordinate), on_hit);
    world.broad_phase->sweep(start, direction, relay.limit(), [&](ProxyId index) {
        const bool go_on = relay.visit(index, false, [&](const RigidBody& body, collision::HitCallback on_shape_hit) {
            return cast(direction, relay.limit(), body, on_shape_hit);
        });
        return go_on ? relay.limit() : -1.0f;
    });
}

/// Of hits at one distance the lowest body wins, whichever the broad phase offers first.
Result<std::optional<QueryHit>> closest_hit(FunctionRef<Result<>(HitCallback)> query) {
    std::optional<QueryHit> best;
    const Result<> done = query([&](const QueryHit& hit) {
        if (!best || std::tie(hit.distance, hit.body) < std::tie(best->distance, best->body)) best = hit;
        return Search::kCloser;
    });
    return done.map([&] { return best; });
}

}  // namespace

Result<> World::raycast(const RayQuery& query, HitCallback on_hit) const {
    return all_of({check_point("the origin", query.origin), check_cast(query.direction, query.max_distance)}).map([&] {
        cast_through(*state_, round_outward({query.origin, query.origin}), query, on_hit,
                     [&](Vec3 direction, float limit, const RigidBody& body, collision::HitCallback on_shape_hit) {
                         return collision::raycast(query.origin, direction, limit, body.def.shape, body.pose,
                                                   on_shape_hit);
                     });
    });
}

Result<> World::sweep(const Shape& shape, const SweepQuery& query, HitCallback on_hit) const {
    return all_of({check_query_shape(shape, query.start), check_cast(query.direction, query.max_distance)}).map([&] {
        const DTransform start = normalized(query.start);
        cast_through(*state_, box_around(shape, start), query, on_hit,
                     [&](Vec3 direction, float limit, const RigidBody& body, collision::HitCallback on_shape_hit) {
                         return collision::sweep(shape, start, direction, limit, body.def.shape, body.pose,
                                                 on_shape_hit);
                     });
    });
}

Result<> World::overlap(const Shape& shape, const OverlapQuery& query, HitCallback on_hit) const {
    return check_query_shape(shape, query.pose).map([&] {
        const DTransform pose = normalized(query.pose);
        HitRelay relay(*state_, query.filter, std::numeric_limits<float>::infinity(), on_hit);
        state_->broad_phase->overlap(box_around(shape, pose), [&](ProxyId index) {
            return relay.visit(index, true, [&](const RigidBody& body, collision::HitCallback on_shape_hit) {
                return collision::overlap(shape, pose, body.def.shape, body.pose, on_shape_hit);
            });
        });
    });
}

Result<std::optional<QueryHit>> World::raycast(const RayQuery& query) const {
    return closest_hit([&](HitCallback on_hit) { return raycast(query, on_hit); });
}

Result<std::optional<QueryHit>> World::sweep(const Shape& shape, const SweepQuery& query) const {
    return closest_hit([&](HitCallback on_hit) { return sweep(shape, query, on_hit); });
}

Result<std::optional<QueryHit>> World::overlap(const Shape& shape, const OverlapQuery& query) const {
    return closest_hit([&](HitCallback on_hit) { return overlap(shape, query, on_hit); });
}

}  // namespace physcore
