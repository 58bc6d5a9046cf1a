#include "pipelines/geometry/solid/winding.h"

#include <algorithm>

namespace pipelines {
namespace {

/// Volumes this close count as equal, so that rounding does not decide which of two like parts owns their overlap.
constexpr double kSameVolume = 1e-5;

constexpr double kTestsPerSecond = 10e6;

/// The side of an edge on which the origin lies, as if moved by (e, e^2) (Edelsbrunner and Mücke 1990).
bool is_left(double weight, DVec3 a, DVec3 b) {
    if (weight != 0) return weight > 0;
    return a.y != b.y ? a.y > b.y : b.x > a.x;
}

}  // namespace

std::optional<Crossing> cross_along_axis(const Corners& corners, DVec3 point, int axis) {
    const auto turned = [&](DVec3 corner) {
        const DVec3 p = corner - point;
        return axis == 0 ? DVec3{p.y, p.z, p.x} : axis == 1 ? DVec3{p.z, p.x, p.y} : p;
    };
    const DVec3 a = turned(corners[0]), b = turned(corners[1]), c = turned(corners[2]);
    const DVec3 weights{cross(b, c).z, cross(c, a).z, cross(a, b).z};
    const bool left = is_left(weights.x, b, c);
    if (is_left(weights.y, c, a) != left || is_left(weights.z, a, b) != left) return std::nullopt;
    const double sum = weights.x + weights.y + weights.z;
    if (sum == 0) return std::nullopt;
    return Crossing{dot(weights, DVec3{a.z, b.z, c.z}) / sum, left ? 1 : -1};
}

void Windings::add(std::uint32_t part, int turns) {
    const auto entry = std::ranges::lower_bound(entries_, part, {}, &Entry::part);
    if (entry == entries_.end() || entry->part != part) {
        entries_.insert(entry, {part, turns});
        return;
    }
    entry->turns += turns;
    if (entry->turns == 0) entries_.erase(entry);
}

std::uint32_t Windings::owner(std::span<const SolidPart> parts) const {
    std::uint32_t best = kNoIndex;
    for (const Entry& entry : entries_) {
        const SolidPart& part = parts[entry.part];
        if (part.kind == PartKind::kCavity) continue;
        if (best != kNoIndex && part.volume >= parts[best].volume * (1 - kSameVolume)) continue;
        const auto hollows = [&](const Entry& other) {
            return other.part != entry.part && parts[other.part].body == entry.part;
        };
        if (std::ranges::none_of(entries_, hollows)) best = entry.part;
    }
    return best;
}

double affordable_rays(const Solid& solid) {
    // A ray meets a triangle's bounds in proportion to their footprint.
    const auto footprint = [](DVec3 size) { return size.x * size.y + size.y * size.z + size.z * size.x; };
    double sum = 0;
    for (const Triangle& triangle : solid.surface.triangles) {
        const auto [a, b, c] = corners_of(solid.surface.positions, triangle);
        sum += footprint(max(max(a, b), c) - min(min(a, b), c));
    }
    return kTestsPerSecond * footprint(solid.bounds.size()) / sum;
}

Windings windings_at(const Solid& solid, DVec3 point) {
    Windings windings;
    const int axis = largest_axis(point - solid.bounds.high);
    solid.tree.for_each_in_box(ray_box(point, axis), [&](std::uint32_t triangle, const Corners& corners) {
        const std::uint32_t index = solid.part_of[triangle];
        const SolidPart& part = solid.parts[index];
        if (part.kind == PartKind::kSheet || !part.bounds.contains(point)) return;
        const auto crossing = cross_along_axis(corners, point, axis);
        if (crossing && crossing->offset > 0) windings.add(index, crossing->facing);
    });
    return windings;
}

}  // namespace pipelines
