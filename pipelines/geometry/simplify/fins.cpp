#include "pipelines/geometry/simplify/fins.h"

#include "pipelines/geometry/triangle_tree.h"

#include <map>
#include <numeric>

namespace pipelines {

void fold_down_fins(const std::vector<physcore::Vec3>& positions, std::vector<std::uint32_t>& corners, double height) {
    using Edge = std::pair<std::uint32_t, std::uint32_t>;
    const auto next = [](std::size_t corner) { return corner - corner % 3 + (corner + 1) % 3; };
    const auto at = [&](std::size_t corner) { return to_double(positions[corners[corner]]); };
    std::map<Edge, std::size_t> edges;
    for (std::size_t k = 0; k < corners.size(); ++k) edges[{corners[k], corners[next(k)]}] = k;
    std::vector<bool> on_border(positions.size());
    for (const auto& [edge, corner] : edges) {
        if (!edges.contains({edge.second, edge.first})) on_border[edge.first] = on_border[edge.second] = true;
    }

    std::vector<std::size_t> pending(corners.size());
    std::iota(pending.begin(), pending.end(), 0);
    for (std::size_t turns = 0; !pending.empty() && turns < corners.size();) {
        const std::size_t a = pending.back();
        const std::size_t b = next(a);
        const std::size_t tip = next(b);
        pending.pop_back();
        if (!on_border[corners[a]] || !on_border[corners[b]] || !on_border[corners[tip]]) continue;
        const auto across = edges.find({corners[b], corners[a]});
        if (across == edges.end()) continue;
        const std::size_t other = across->second;
        const std::size_t far = next(next(other));
        const DVec3 root = closest_on_segment(at(tip), at(a), at(b));
        const DVec3 fin = area_vector({at(a), at(b), at(tip)});
        const DVec3 surface = area_vector({at(b), at(a), at(far)});
        const bool is_fin = root != at(a) && root != at(b) && distance(root, at(tip)) <= height &&
                            length(fin) < length(surface) / 4 && dot(normalize(fin), normalize(surface)) < 0.95;
        if (!is_fin || edges.contains({corners[tip], corners[far]})) continue;

        edges.erase({corners[a], corners[b]});
        edges.erase({corners[b], corners[a]});
        corners[b] = corners[far];
        corners[next(other)] = corners[tip];
        for (const std::size_t k : {a, b, tip, other, next(other), far}) {
            edges[{corners[k], corners[next(k)]}] = k;
            if (const auto twin = edges.find({corners[next(k)], corners[k]}); twin != edges.end())
                pending.push_back(twin->second);
        }
        ++turns;
    }
}

}  // namespace pipelines
