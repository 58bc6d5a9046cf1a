#include "pipelines/geometry/linear_algebra.h"
#include "pipelines/kinds/character/cook/plan.h"

#include <fmt/core.h>

#include <algorithm>
#include <limits>

namespace pipelines::character {

using namespace physcore;

namespace {

/// Of the character's size. A thinner body would slip between others.
constexpr double kLeastRadius = 0.012;

/// The share of the skin at each extreme that a shape may leave out: ears, spikes and stray weights.
constexpr double kTrimmed = 0.01;

/// A round shape gives way to a hull when it covers less of its skin than this. A person's parts are known to be round.
constexpr double kRoundCover = 0.93;
constexpr double kHumanRoundCover = 0.7;

constexpr int kBodyHullVertices = 24;

constexpr int kSlices = 5;

/// `along` runs from -1 to 1.
int slice_at(double along) { return static_cast<int>(std::clamp((along + 1) / 2 * kSlices, 0.0, kSlices - 1.0)); }

/// Skin seen along the axes of a frame whose Y is the body's length.
struct SkinBox {
    DTransform frame;
    DVec3 half_extents;

    /// In that frame.
    std::vector<DVec3> points;
};

SkinBox box_around(const PlannedBody& body, DVec3 origin) {
    if (body.skin.empty()) return {{origin}, {}, {DVec3{}}};
    const Spread spread = spread_of(body.skin);
    // The bone is the better guide unless the skin plainly lies another way, as a foot's does.
    const bool long_skin = spread.deviations.x > 1.3 * spread.deviations.y;
    const double agreement = body.children.size() == 1 ? 0.5 : 0.9;
    const DVec3 y =
        long_skin && std::abs(dot(spread.axes.x, body.direction)) < agreement ? spread.axes.x : body.direction;
    const DVec3 x = normalize(across(spread.axes.z, y), perpendicular(y));
    SkinBox box{{spread.center, to_quaternion(DMat3{x, y, cross(x, y)})}};
    for (const DVec3 point : body.skin) box.points.push_back(inverse(box.frame) * point);

    DVec3 middle;
    std::vector<double> values(box.points.size());
    const auto trimmed = static_cast<std::size_t>(kTrimmed * static_cast<double>(values.size()));
    for (int axis = 0; axis < 3; ++axis) {
        std::ranges::transform(box.points, values.begin(), [&](DVec3 point) { return point[axis]; });
        std::ranges::sort(values);
        middle[axis] = (values[trimmed] + values[values.size() - 1 - trimmed]) / 2;
        box.half_extents[axis] = middle[axis] - values[trimmed];
    }
    box.frame.position = box.frame * middle;
    for (DVec3& point : box.points) point -= middle;
    return box;
}

/// Moves the axis to the middle of most slices. The skin of an upper arm runs on down the ribs.
void center_on_slices(SkinBox& box) {
    std::vector<DAabb> slices(kSlices);
    for (const DVec3 point : box.points) slices[slice_at(point.y / std::max(box.half_extents.y, 1e-12))].add(point);
    std::erase_if(slices, [](const DAabb& slice) { return slice.empty(); });
    DVec3 middle;
    for (const int axis : {0, 2}) {
        std::ranges::sort(slices, {}, [&](const DAabb& slice) { return slice.center()[axis]; });
        middle[axis] = (slices[(slices.size() - 1) / 2].center()[axis] + slices[slices.size() / 2].center()[axis]) / 2;
    }
    box.frame.position = box.frame * middle;
    for (DVec3& point : box.points) point -= middle;
}

/// The middle one of the greatest radii in each direction, so that teeth and hidden layers count for nothing.
double typical_radius(const SkinBox& box, bool about_axis) {
    constexpr int kSectors = 8;
    std::vector<double> radii(std::size_t{kSectors} * kSlices);
    for (const DVec3 point : box.points) {
        const double along = point.y / std::max(about_axis ? box.half_extents.y : length(point), 1e-12);
        const int sector = static_cast<int>((trig::atan2(point.z, point.x) / trig::kPi + 1) / 2 * kSectors) % kSectors;
        double& radius = radii[slice_at(along) * kSectors + sector];
        radius = std::max(radius, length(about_axis ? DVec3{point.x, 0, point.z} : point));
    }
    std::erase(radii, 0.0);
    std::ranges::sort(radii);
    // The greatest in a sector lies a little outside its mean.
    return radii.empty() ? 0 : 0.95 * radii[radii.size() / 2];
}

Result<Shape> fit_hull(const SkinBox& box, double least_radius) {
    std::vector<Vec3> points;
    points.reserve(box.points.size());
    const DVec3 half = box.half_extents;
    for (const DVec3 point : box.points) points.push_back(to_float(max(-half, min(point, half))));
    // A sheet is given a thickness.
    for (int axis = 0; axis < 3; ++axis) {
        if (half[axis] >= least_radius) continue;
        for (std::size_t index = 0, count = points.size(); index < count; ++index) {
            points[index][axis] = static_cast<float>(least_radius);
            points.push_back(points[index]);
            points.back()[axis] *= -1;
        }
    }
    return build_convex_hull(points, {kBodyHullVertices}).and_then([](ConvexHull hull) {
        return make_shape(std::move(hull));
    });
}

Result<Shape> fit_shape(std::string_view type, const SkinBox& box, const formats::BoneRule& rule, double least_radius) {
    if (type == "hull") {
        if (Result<Shape> hull = fit_hull(box, least_radius)) return hull;
    }
    if (type == "hull" || type == "box") {
        DVec3 half = max(box.half_extents, DVec3{1, 1, 1} * least_radius);
        if (rule.radius) half.x = half.z = *rule.radius;
        if (rule.length) half.y = *rule.length / 2;
        return make_shape(Box{to_float(half)});
    }
    double radius = std::max(typical_radius(box, type == "capsule"), least_radius);
    if (rule.length) radius = type == "sphere" ? *rule.length / 2 : std::min(radius, *rule.length / 2);
    radius = rule.radius.value_or(radius);
    if (type == "sphere") return make_shape(Sphere{static_cast<float>(radius)});
    // A cap rounds off the skin's rim, so it reaches a little past it.
    const double half_height = rule.length ? *rule.length / 2 - radius : box.half_extents.y - 0.75 * radius;
    return make_shape(Capsule{static_cast<float>(radius), static_cast<float>(std::max(half_height, 0.0))});
}

/// The flat sides of a hull keep a trunk from rolling, and let a foot stand.
std::string_view usual_shape(BodyPart part) {
    using enum BodyPart;
    if (part == kHead) return "sphere";
    return part == kPelvis || part == kSpine || part == kTrunk || part == kFoot ? "hull" : "capsule";
}

/// A round shape would cover a wing or a stubby block too, but stand far off it.
bool is_round(const PlannedBody& planned, const SkinBox& box, const Rig& rig) {
    constexpr double kFlat = 0.3;
    constexpr double kSlenderPart = 2.5;
    const double width = std::max(box.half_extents.x, box.half_extents.z);
    if (rig.is_of_parts && planned.part != BodyPart::kHead && box.half_extents.y < kSlenderPart * width) return false;
    return planned.part != BodyPart::kLimb || width < 2 * kLeastRadius * rig.size ||
           std::min(box.half_extents.x, box.half_extents.z) > kFlat * width;
}

bool covers_enough(const PlannedBody& planned, const RagdollBody& body, const Rig& rig) {
    const auto covered = std::ranges::count_if(
        planned.skin, [&](DVec3 point) { return distance_outside(body, point) < kCoverReach * rig.size; });
    const double wanted = planned.part == BodyPart::kLimb || rig.is_of_parts ? kRoundCover : kHumanRoundCover;
    return static_cast<double>(covered) >= wanted * static_cast<double>(planned.skin.size());
}

/// A rigid part that is a block along its node's axes keeps that shape.
std::optional<RagdollBody> as_box(const PlannedBody& planned, const RagdollBone& bone, double size) {
    // Of the box's least half extent, and of the skin. A cylinder has half of its side that near to its box.
    constexpr double kNearFace = 0.05;
    constexpr double kOnFaces = 0.85;
    if (planned.skin.empty()) return {};
    const DQuat axes = to_double(bone.bind.rotation);
    DAabb bounds;
    for (const DVec3 point : planned.skin) bounds.add(unrotate(axes, point));
    const DVec3 half = bounds.size() / 2.0;
    const auto on_faces = std::ranges::count_if(planned.skin, [&](DVec3 point) {
        return min_component(half - abs(unrotate(axes, point) - bounds.center())) <= kNearFace * min_component(half);
    });
    if (static_cast<double>(on_faces) < kOnFaces * static_cast<double>(planned.skin.size())) return {};
    const Result<Shape> shape = make_shape(Box{to_float(max(half, DVec3{1, 1, 1} * (kLeastRadius * size)))});
    if (!shape) return {};
    return RagdollBody{planned.bone, planned.parent, to_float(DTransform{rotate(axes, bounds.center()), axes}), *shape};
}

}  // namespace

double distance_outside(const RagdollBody& body, DVec3 point) {
    DVec3 local = inverse(to_double(body.bind)) * point;
    if (const Sphere* sphere = body.shape.sphere()) return length(local) - sphere->radius;
    if (const Box* box = body.shape.box()) return max_component(abs(local) - to_double(box->half_extents));
    if (const Capsule* capsule = body.shape.capsule()) {
        local.y -= std::clamp<double>(local.y, -capsule->half_height, capsule->half_height);
        return length(local) - capsule->radius;
    }
    double outside = std::numeric_limits<double>::lowest();
    for (const Plane& plane : body.shape.hull()->planes) {
        outside = std::max(outside, dot(to_double(plane.normal), local) - plane.offset);
    }
    return outside;
}

Result<> fit_shapes(const Rig& rig, const Plan& plan, bool round_only, DVec3 pivot, RagdollDef& def) {
    const double size = rig.size;
    for (const PlannedBody& planned : plan.bodies) {
        const formats::BoneRule& rule = planned.rule;
        const RagdollBone& bone = def.bones[planned.bone];
        const bool sized = rule.radius || rule.length;
        if (sized && rule.shape == "hull") {
            return fail(fmt::format("ragdoll.bones: \"{}\" is a hull, which has no radius or length", bone.name));
        }
        if (!rule.shape && !sized) {
            std::optional<RagdollBody> given;
            if (rig.is_of_parts && !round_only) given = as_box(planned, bone, size);
            if (planned.handmade)
                given = {planned.bone, planned.parent, planned.handmade->bind, planned.handmade->shape};
            if (given) {
                if (rule.center) given->bind.position = to_float(*rule.center + pivot);
                def.bodies.push_back(*given);
                continue;
            }
        }
        std::string type = rule.shape.value_or(std::string(usual_shape(planned.part)));
        if ((type == "hull" && sized) || (round_only && type != "sphere")) type = "capsule";

        const SkinBox box = box_around(planned, rig.position(planned.bone));
        SkinBox fitted = box;
        if (type == "capsule") center_on_slices(fitted);
        RagdollBody body{planned.bone, planned.parent, to_float(fitted.frame)};
        Result<Shape> shape = fit_shape(type, fitted, rule, kLeastRadius * size);
        if (shape && type != "hull" && !rule.shape && !sized && !round_only) {
            body.shape = *shape;
            if (!is_round(planned, box, rig) || !covers_enough(planned, body, rig)) {
                shape = fit_shape("hull", box, rule, kLeastRadius * size);
                body.bind = to_float(box.frame);
            }
        }
        if (!shape) return fail(fmt::format("the shape of \"{}\": {}", bone.name, shape.error().message));
        body.shape = *shape;
        if (rule.center) body.bind.position = to_float(*rule.center + pivot);
        def.bodies.push_back(body);
    }
    return {};
}

}  // namespace pipelines::character
