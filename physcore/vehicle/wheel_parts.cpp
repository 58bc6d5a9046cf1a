#include "physcore/vehicle/wheel_parts.h"

#include <algorithm>

namespace physcore::vehicle {
namespace {

// In radii: where a caliper lies, and its least size in the wheel's plane and along the axle.
constexpr double kCaliperInner = 0.15;
constexpr double kCaliperOuter = 0.9;
constexpr double kLeastCaliperOffset = 0.25;
constexpr double kLeastCaliperSpan = 0.25;
constexpr double kLeastCaliperDepth = 0.06;

/// The search for rings takes the square of the count. A wheel of more parts is made of loose triangles.
constexpr std::size_t kMostWheelParts = 1000;

DVec3 offset_of(const WheelPart& part) { return {0, part.box.center().y, part.box.center().z}; }

/// Whether it and the parts of its size, at its distance from the axle, balance each other.
bool is_in_ring(const WheelPart& part, std::span<const WheelPart> parts) {
    DVec3 sum;
    double total = 0;
    for (const WheelPart& other : parts) {
        if (std::abs(other.area - part.area) > 0.15 * part.area || std::abs(other.outer - part.outer) > 0.05) continue;
        sum += offset_of(other);
        total += length(offset_of(other));
    }
    return length(sum) <= 0.5 * total;
}

}  // namespace

void WheelPart::add(const std::array<DVec3, 3>& triangle) {
    area += length(cross(triangle[1] - triangle[0], triangle[2] - triangle[0])) / 2;
    for (const DVec3 corner : triangle) {
        box.add(corner);
        const double out = length(DVec3{0, corner.y, corner.z});
        inner = std::min(inner, out);
        outer = std::max(outer, out);
    }
}

std::vector<bool> find_calipers(std::span<const WheelPart> parts) {
    std::vector<bool> found(parts.size());
    if (parts.size() > kMostWheelParts) return found;
    std::vector<std::size_t> lopsided;
    DAabb lumps;
    DVec3 directions;
    double count = 0;
    for (std::size_t index = 0; index < parts.size(); ++index) {
        const WheelPart& part = parts[index];
        if (length(offset_of(part)) < kLeastCaliperOffset || part.outer > kCaliperOuter || is_in_ring(part, parts))
            continue;
        lopsided.push_back(index);
        const DVec3 size = part.box.size();
        if (length(DVec3{0, size.y, size.z}) < kLeastCaliperSpan || size.x < kLeastCaliperDepth) continue;
        directions += normalize(offset_of(part));
        ++count;
        if (part.inner > kCaliperInner) lumps.add(part.box);
    }
    // Unlike parts on several sides are the spokes of a rough wheel.
    if (lumps.empty() || length(directions) < 0.8 * count) return found;
    // Its bolts and pistons go with it.
    for (const std::size_t index : lopsided) found[index] = lumps.grown(0.05).contains(parts[index].box.center());
    return found;
}

}  // namespace physcore::vehicle
