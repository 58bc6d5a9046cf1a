#include "pipelines/geometry/solid/nesting.h"

#include "pipelines/geometry/solid/winding.h"

#include <algorithm>

namespace pipelines {
namespace {

/// How many of a part's corners are tested.
constexpr double kFewestSamples = 4;
constexpr double kMostSamples = 256;

/// The smallest larger part that holds all of `index`, or `kNoIndex`.
std::uint32_t find_container(const Solid& solid, std::uint32_t index, std::uint32_t most_samples) {
    const SolidPart& part = solid.parts[index];
    const auto size = [&](std::uint32_t other) { return std::abs(solid.parts[other].volume); };
    const std::uint32_t corner_count = 3 * (part.first_cap - part.first_triangle);
    const std::uint32_t samples = std::min(corner_count, most_samples);

    std::vector<std::uint32_t> holders;
    for (std::uint64_t sample = 0; sample < samples; ++sample) {
        const std::uint64_t corner = sample * corner_count / samples;
        const Corners corners =
            corners_of(solid.surface.positions, solid.surface.triangles[part.first_triangle + corner / 3]);
        // Just off the corner, which may lie on the holder's cap, as a pipe's lining does.
        const Windings windings = windings_at(solid, lerp(corners[corner % 3], centroid(corners), 0.01));
        std::vector<std::uint32_t> still;
        for (const auto& [other, turns] : windings.entries()) {
            const DAabb room = solid.parts[other].bounds.grown(1e-4 * part.bounds.diagonal());
            if (sample == 0 ? size(other) > size(index) && room.contains(part.bounds)
                            : std::ranges::binary_search(holders, other)) {
                still.push_back(other);
            }
        }
        holders = std::move(still);
        if (holders.empty()) return kNoIndex;
    }
    return *std::ranges::min_element(holders, {}, size);
}

void find_cavities(Solid& solid) {
    std::vector<std::uint32_t> order;
    std::size_t inward = 0;
    for (std::uint32_t index = 0; index < solid.parts.size(); ++index) {
        if (solid.parts[index].kind != PartKind::kSheet) order.push_back(index);
        if (solid.parts[index].volume < 0) ++inward;
    }
    if (inward == 0 || inward == order.size()) return;

    const double affordable = affordable_rays(solid) / static_cast<double>(order.size());
    const auto samples = static_cast<std::uint32_t>(std::clamp(affordable, kFewestSamples, kMostSamples));
    std::ranges::stable_sort(order, {}, [&](std::uint32_t index) { return -std::abs(solid.parts[index].volume); });
    for (const std::uint32_t index : order) {
        const std::uint32_t container = find_container(solid, index, samples);
        if (container == kNoIndex) continue;
        SolidPart& part = solid.parts[index];
        const SolidPart& around = solid.parts[container];
        if (around.kind == PartKind::kCavity || (around.volume < 0) == (part.volume < 0)) continue;
        part.kind = PartKind::kCavity;
        part.body = container;
    }
}

}  // namespace

std::vector<bool> orient_parts(Solid& solid) {
    find_cavities(solid);
    std::vector<bool> turned;
    for (SolidPart& part : solid.parts) {
        turned.push_back((part.volume < 0) != (part.kind == PartKind::kCavity));
        if (!turned.back()) continue;
        part.volume = -part.volume;
        for (std::uint32_t t = part.first_triangle; t < part.end_triangle; ++t) {
            solid.surface.triangles[t] = reversed(solid.surface.triangles[t]);
        }
    }
    return turned;
}

}  // namespace pipelines
