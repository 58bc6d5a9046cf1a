#include "pipelines/geometry/triangle_tree.h"

#include <algorithm>
#include <utility>

namespace pipelines {
namespace {

constexpr std::uint32_t kLeafSize = 4;

/// Below this depth nodes are halved by count, which bounds the depth for any input.
constexpr int kSpatialDepth = 48;
constexpr int kStackSize = kSpatialDepth + 34;

struct Centre {
    DVec3 position;
    std::uint32_t triangle;
};

inline DAabb box_of(const Corners& c) { return {min(min(c[0], c[1]), c[2]), max(max(c[0], c[1]), c[2])}; }

double squared_gap(const DAabb& box, DVec3 point) {
    return length_squared(max(max(box.low - point, point - box.high), DVec3{}));
}

/// Parts the centres at the middle of their longest extent, and returns how many come first.
std::uint32_t split(std::span<Centre> centres, int depth) {
    const auto half = static_cast<std::uint32_t>(centres.size() / 2);
    if (depth >= kSpatialDepth) return half;
    DAabb bounds;
    for (const Centre& centre : centres) bounds.add(centre.position);
    const int axis = largest_axis(bounds.size());
    const double middle = bounds.center()[axis];
    std::uint32_t low = 0;
    for (Centre& centre : centres) {
        const bool is_low = centre.position[axis] < middle;
        std::swap(centre, centres[low]);
        low += is_low ? 1 : 0;
    }
    return low == 0 || low == centres.size() ? half : low;
}

/// Shears space so that the ray runs along an axis. Two triangles then compute the same number for the edge they
/// share, and one of them must take the ray (Woop, Benthin and Wald 2013).
class ShearedRay {
public:
    ShearedRay(DVec3 origin, DVec3 direction)
        : origin_(origin), direction_(direction), z_(largest_axis(abs(direction))), x_((z_ + 1) % 3), y_((z_ + 2) % 3) {
        for (int axis = 0; axis < 3; ++axis) inverse_[axis] = direction[axis] == 0 ? 0 : 1 / direction[axis];
    }

    /// How far along the ray the box begins; infinite for a miss.
    [[nodiscard]] double entry(const DAabb& box) const {
        double near = 0;
        double far = TriangleTree::kNoLimit;
        for (int axis = 0; axis < 3; ++axis) {
            const double low = box.low[axis] - origin_[axis];
            const double high = box.high[axis] - origin_[axis];
            if (direction_[axis] == 0) {
                if (low > 0 || high < 0) return TriangleTree::kNoLimit;
                continue;
            }
            near = std::max(near, std::min(low * inverse_[axis], high * inverse_[axis]));
            far = std::min(far, std::max(low * inverse_[axis], high * inverse_[axis]));
        }
        near *= 1 - 1e-14;
        return near <= far ? near : TriangleTree::kNoLimit;
    }

    /// Negative for a miss.
    [[nodiscard]] double hit(const Corners& corners) const {
        const DVec3 a = shear(corners[0]), b = shear(corners[1]), c = shear(corners[2]);
        const DVec3 weights{b.x * c.y - b.y * c.x, c.x * a.y - c.y * a.x, a.x * b.y - a.y * b.x};
        const double sum = weights.x + weights.y + weights.z;
        if (sum == 0 || (min_component(weights) < 0 && max_component(weights) > 0)) return -1;
        return dot(weights, DVec3{a.z, b.z, c.z}) / sum;
    }

private:
    [[nodiscard]] DVec3 shear(DVec3 point) const {
        const DVec3 p = point - origin_;
        const double along = p[z_] * inverse_[z_];
        return {p[x_] - along * direction_[x_], p[y_] - along * direction_[y_], along};
    }

    DVec3 origin_;
    DVec3 direction_;
    DVec3 inverse_;
    int z_;
    int x_;
    int y_;
};

}  // namespace

TriangleTree::TriangleTree(std::span<const DVec3> positions, std::span<const Triangle> triangles) {
    if (triangles.empty()) return;
    const auto count = static_cast<std::uint32_t>(triangles.size());
    std::vector<Centre> centres(count);
    for (std::uint32_t t = 0; t < count; ++t) centres[t] = {box_of(corners_of(positions, triangles[t])).center(), t};

    nodes_.reserve(count);
    nodes_.push_back({{}, 0, count});
    std::vector<std::pair<std::uint32_t, int>> pending{{0, 0}};
    while (!pending.empty()) {
        const auto [index, depth] = pending.back();
        pending.pop_back();
        const Node node = nodes_[index];
        if (node.count <= kLeafSize) continue;
        const std::uint32_t low = split(std::span(centres).subspan(node.first, node.count), depth);
        const auto child = static_cast<std::uint32_t>(nodes_.size());
        nodes_[index] = {{}, child, 0};
        nodes_.push_back({{}, node.first, low});
        nodes_.push_back({{}, node.first + low, node.count - low});
        pending.emplace_back(child + 1, depth + 1);
        pending.emplace_back(child, depth + 1);
    }

    items_.reserve(count);
    for (const Centre& c : centres) items_.push_back({corners_of(positions, triangles[c.triangle]), c.triangle});
    for (std::size_t index = nodes_.size(); index-- > 0;) {
        Node& node = nodes_[index];
        for (std::uint32_t i = 0; i < node.count; ++i) node.bounds.add(box_of(items_[node.first + i].corners));
        if (node.count > 0) continue;
        node.bounds = nodes_[node.first].bounds;
        node.bounds.add(nodes_[node.first + 1].bounds);
    }
}

/// Visits the items of every leaf whose `measure` is finite and within `limit`, which `visit` may lower.
template <class Measure, class Visit>
void TriangleTree::visit_nearest_first(const double& limit, Measure measure, Visit visit) const {
    if (nodes_.empty()) return;
    struct Entry {
        double gap;
        std::uint32_t node;
    };
    Entry stack[kStackSize];
    int size = 0;
    stack[size++] = {measure(nodes_[0].bounds), 0};
    while (size > 0) {
        const Entry entry = stack[--size];
        if (entry.gap > limit || entry.gap == kNoLimit) continue;
        const Node& node = nodes_[entry.node];
        for (std::uint32_t i = 0; i < node.count; ++i) visit(items_[node.first + i]);
        if (node.count > 0) continue;
        const Entry a{measure(nodes_[node.first].bounds), node.first};
        const Entry b{measure(nodes_[node.first + 1].bounds), node.first + 1};
        stack[size++] = a.gap <= b.gap ? b : a;
        stack[size++] = a.gap <= b.gap ? a : b;
    }
}

[[gnu::flatten]] std::optional<SurfacePoint> TriangleTree::closest_point(DVec3 point, double reach) const {
    std::optional<SurfacePoint> best;
    double limit = reach * reach;
    visit_nearest_first(
        limit, [&](const DAabb& box) { return squared_gap(box, point); },
        [&](const Item& item) {
            if (squared_gap(box_of(item.corners), point) > limit) return;
            const DVec3 position = closest_on_triangle(point, item.corners);
            const double squared = length_squared(position - point);
            if (squared > limit) return;
            limit = squared;
            best = {position, 0, item.triangle};
        });
    if (best) best->distance = std::sqrt(limit);
    return best;
}

[[gnu::flatten]] bool TriangleTree::is_within(DVec3 point, double reach) const {
    double limit = reach * reach;
    visit_nearest_first(
        limit, [&](const DAabb& box) { return squared_gap(box, point); },
        [&](const Item& item) {
            if (squared_gap(box_of(item.corners), point) > limit) return;
            if (length_squared(closest_on_triangle(point, item.corners) - point) <= limit) limit = -1;
        });
    return limit < 0;
}

std::optional<SurfacePoint> TriangleTree::cast_ray(DVec3 origin, DVec3 direction, double reach) const {
    const ShearedRay ray(origin, direction);
    std::optional<SurfacePoint> best;
    visit_nearest_first(
        reach, [&](const DAabb& box) { return ray.entry(box); },
        [&](const Item& item) {
            const double along = ray.hit(item.corners);
            if (!(along >= 0 && along <= reach)) return;
            reach = along;
            best = {origin + direction * along, along, item.triangle};
        });
    return best;
}

[[gnu::flatten]] void TriangleTree::for_each_in_box(
    const DAabb& box, physcore::FunctionRef<void(std::uint32_t, const Corners&)> visit) const {
    if (nodes_.empty()) return;
    std::uint32_t stack[kStackSize];
    int size = 0;
    stack[size++] = 0;
    while (size > 0) {
        const Node& node = nodes_[stack[--size]];
        if (!node.bounds.overlaps(box)) continue;
        for (std::uint32_t i = 0; i < node.count; ++i) {
            const Item& item = items_[node.first + i];
            if (box_of(item.corners).overlaps(box)) visit(item.triangle, item.corners);
        }
        if (node.count > 0) continue;
        stack[size++] = node.first + 1;
        stack[size++] = node.first;
    }
}

[[gnu::flatten]] bool TriangleTree::visit_leaf_pairs(
    const Node& a, const Node& b, double margin,
    physcore::FunctionRef<bool(std::uint32_t, std::uint32_t)> visit) const {
    std::array<DAabb, kLeafSize> boxes;
    for (std::uint32_t j = 0; j < b.count; ++j) boxes[j] = box_of(items_[b.first + j].corners);
    for (std::uint32_t i = 0; i < a.count; ++i) {
        const Item& item = items_[a.first + i];
        const DAabb box = box_of(item.corners).grown(margin);
        for (std::uint32_t j = &a == &b ? i + 1 : 0; j < b.count; ++j) {
            if (box.overlaps(boxes[j]) && !visit(item.triangle, items_[b.first + j].triangle)) return false;
        }
    }
    return true;
}

bool TriangleTree::for_each_near_pair(double margin,
                                      physcore::FunctionRef<bool(std::uint32_t, std::uint32_t)> visit) const {
    if (nodes_.empty()) return true;
    std::vector<std::pair<std::uint32_t, std::uint32_t>> pending{{0, 0}};
    const auto push_if_near = [&](std::uint32_t a, std::uint32_t b) {
        if (nodes_[a].bounds.grown(margin).overlaps(nodes_[b].bounds)) pending.emplace_back(a, b);
    };
    while (!pending.empty()) {
        const auto [first, second] = pending.back();
        pending.pop_back();
        const Node& a = nodes_[first];
        const Node& b = nodes_[second];
        if (a.count > 0 && b.count > 0) {
            if (!visit_leaf_pairs(a, b, margin, visit)) return false;
        } else if (first == second) {
            push_if_near(a.first, a.first + 1);
            pending.emplace_back(a.first + 1, a.first + 1);
            pending.emplace_back(a.first, a.first);
        } else if (b.count > 0 || (a.count == 0 && length_squared(a.bounds.size()) > length_squared(b.bounds.size()))) {
            push_if_near(a.first + 1, second);
            push_if_near(a.first, second);
        } else {
            push_if_near(first, b.first + 1);
            push_if_near(first, b.first);
        }
    }
    return true;
}

}  // namespace pipelines
