#include "pipelines/geometry/fit/facet_tree.h"

#include <algorithm>
#include <bit>

namespace pipelines {
namespace {

FacetTree::Facet make_facet(const Corners& c) {
    const int edge =
        largest_axis(DVec3{length_squared(c[1] - c[0]), length_squared(c[2] - c[1]), length_squared(c[0] - c[2])});
    const DVec3 start = c[edge], end = c[(edge + 1) % 3], apex = c[(edge + 2) % 3];
    const DVec3 x = normalize(end - start, {1, 0, 0});
    const DVec3 y = normalize(cross(cross(x, apex - start), x), perpendicular(x));
    const auto floats = [](DVec3 v) { return std::bit_cast<std::array<float, 3>>(to_float(v)); };
    const auto side = [&](DVec3 from, DVec3 fallback) {
        const physcore::Vec3 along = to_float(normalize(DVec3{dot(apex - from, x), dot(apex - from, y), 0}, fallback));
        return FacetTree::Facet::Side{along.x, along.y, static_cast<float>(distance(from, apex))};
    };
    return {floats(start),
            {floats(x), floats(y), floats(cross(x, y))},
            static_cast<float>(distance(start, end)),
            side(start, {1, 0, 0}),
            side(end, {-1, 0, 0})};
}

}  // namespace

FacetTree::FacetTree(std::span<const Corners> triangles) {
    std::vector<Item> items(triangles.size());
    facets_.reserve(triangles.size());
    for (std::uint32_t index = 0; index < triangles.size(); ++index) {
        facets_.push_back(make_facet(triangles[index]));
        items[index].triangle = index;
        for (const DVec3& corner : triangles[index]) items[index].box.add(to_float(corner));
    }
    leaves_.reserve(items.size() / 4 + 1);
    root_ = build(items);
}

std::uint32_t FacetTree::build(std::span<Item> items) {
    if (items.size() <= 4) return add_leaf(items);
    // Along the longest axis, and at a multiple of four so that the leaves are full.
    const auto halve = [](std::span<Item> part) {
        if (part.size() <= 4) return std::array{part, std::span<Item>{}};
        physcore::Aabb centers;
        for (const Item& item : part) centers.add(item.box.center());
        const int axis = largest_axis(centers.size());
        const std::size_t count = (part.size() + 7) / 8 * 4;
        std::ranges::nth_element(part, part.begin() + static_cast<std::ptrdiff_t>(count), {}, [&](const Item& item) {
            return std::pair{item.box.low[axis] + item.box.high[axis], item.triangle};
        });
        return std::array{part.first(count), part.subspan(count)};
    };
    Node node;
    std::array<physcore::Aabb, 4> boxes;
    std::size_t lane = 0;
    for (const std::span<Item> half : halve(items)) {
        for (const std::span<Item> quarter : halve(half)) {
            if (quarter.empty()) continue;
            for (const Item& item : quarter) boxes[lane].add(item.box);
            node.children[lane++] = build(quarter);
        }
    }
    node.low = physcore::Vec3x4::of(boxes[0].low, boxes[1].low, boxes[2].low, boxes[3].low);
    node.high = physcore::Vec3x4::of(boxes[0].high, boxes[1].high, boxes[2].high, boxes[3].high);
    nodes_.push_back(node);
    return static_cast<std::uint32_t>(nodes_.size() - 1);
}

std::uint32_t FacetTree::add_leaf(std::span<Item> items) {
    constexpr std::size_t kFields = sizeof(Facet) / sizeof(float);
    std::ranges::sort(items, {}, &Item::triangle);
    Leaf& leaf = leaves_.emplace_back();
    std::array<std::array<float, 4>, kFields> lanes{};
    for (std::size_t lane = 0; lane < 4; ++lane) {
        leaf.triangles[lane] = items[std::min(lane, items.size() - 1)].triangle;
        const auto fields = std::bit_cast<std::array<float, kFields>>(facets_[leaf.triangles[lane]]);
        for (std::size_t field = 0; field < kFields; ++field) lanes[field][lane] = fields[field];
    }
    leaf.facets = std::bit_cast<BasicFacet<physcore::simd::Float4>>(lanes);
    return static_cast<std::uint32_t>(leaves_.size() - 1) | kLeaf;
}

std::uint32_t FacetTree::nearest(const physcore::Vec3& point, std::uint32_t guess, float reach) const {
    using physcore::simd::Float4;
    const auto place = physcore::Vec3x4::all(point);
    float least = std::min(physcore::lanes_of(facets_[guess].distance_squared(place))[0], reach * reach);

    // The tree is balanced, so it has at most 16 levels, and each leaves up to three children waiting.
    struct Waiting {
        float gap;
        std::uint32_t child;
    };
    std::array<Waiting, 52> stack;
    stack[0] = {0, root_};
    for (std::size_t count = 1; count > 0;) {
        const Waiting next = stack[--count];
        if (next.gap >= least) continue;
        std::uint32_t child = next.child;
        while ((child & kLeaf) == 0) {
            const Node& node = nodes_[child];
            const physcore::Vec3x4 below = node.low - place, above = place - node.high;
            const physcore::Vec3x4 outside{max(max(below.x, above.x), 0.0f), max(max(below.y, above.y), 0.0f),
                                           max(max(below.z, above.z), 0.0f)};
            const Float4 squared = dot(outside, outside);
            const float smallest = -physcore::largest(-squared);
            if (!(smallest < least)) break;
            const int first = std::countr_zero(bits(squared <= smallest));
            const unsigned others = bits(squared < least) & ~(1U << first);
            const std::array<float, 4> gaps = physcore::lanes_of(squared);
            for (std::size_t lane = 0; lane < 4; ++lane) {
                stack[count] = {gaps[lane], node.children[lane]};
                count += others >> lane & 1U;
            }
            child = node.children[first];
        }
        if ((child & kLeaf) == 0) continue;
        const Leaf& leaf = leaves_[child & ~kLeaf];
        const Float4 squared = leaf.facets.distance_squared(place);
        if (bits(squared < least) == 0) continue;
        least = -physcore::largest(-squared);
        guess = leaf.triangles[std::countr_zero(bits(squared <= least))];
    }
    return guess;
}

physcore::Vec3 FacetTree::closest_point(std::uint32_t triangle, const physcore::Vec3& point) const {
    const Facet& facet = facets_[triangle];
    const auto vector = [](const std::array<float, 3>& v) { return physcore::Vec3{v[0], v[1], v[2]}; };
    const physcore::Vec3 origin = vector(facet.origin), x_axis = vector(facet.axes[0]), y_axis = vector(facet.axes[1]);
    float x = dot(point - origin, x_axis), y = dot(point - origin, y_axis);
    const auto onto = [&](float start, const Facet::Side& side) {
        const float along = std::min(std::max((x - start) * side.x + y * side.y, 0.0f), side.length);
        x = start + side.x * along;
        y = side.y * along;
    };
    // The angles at the base are acute, so a point under it is nearest to it, and any other to the side on its own side
    // of the apex.
    const float beyond_left = y * facet.left.x - x * facet.left.y;
    const float beyond_right = (x - facet.base) * facet.right.y - y * facet.right.x;
    const float apex = facet.left.x * facet.left.length;
    if (y <= 0 && x >= 0 && x <= facet.base) {
        y = 0;
    } else if (std::max(beyond_left, beyond_right) > 0 || x < 0 || x > facet.base) {
        if (x <= apex) {
            onto(0, facet.left);
        } else {
            onto(facet.base, facet.right);
        }
    }
    return origin + x_axis * x + y_axis * y;
}

}  // namespace pipelines
