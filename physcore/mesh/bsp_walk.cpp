#include "physcore/mesh/bsp_walk.h"

namespace physcore {

BspWalk::BspWalk(const MeshData& mesh, const MeshCast& cast)
    : nodes_(mesh.bsp.nodes.data()), cast_(cast), thickness_(bsp_thickness(mesh.bounds)) {
    const Vec3 a =
        multiply(mesh.bounds.low - to_vector(cast.half_extents) - to_vector(cast.center), to_vector(cast.inverse));
    const Vec3 b =
        multiply(mesh.bounds.high + to_vector(cast.half_extents) - to_vector(cast.center), to_vector(cast.inverse));
    stack_[size_++] = {0, std::max(0.0f, max_component(min(a, b))), min_component(max(a, b))};
}

std::optional<std::uint32_t> BspWalk::next_leaf(float limit) {
    while (size_ > 0) {
        auto [bits, enter, leave] = stack_[--size_];
        leave = std::min(leave, limit);
        if (!(enter <= leave)) continue;
        BspLink link{bits};
        while (link.is_node()) {
            const BspNode& node = nodes_[link.bits];
            const float height = dot(node.plane.normal, to_vector(cast_.center)) - node.plane.offset;
            const float reach = dot(abs(node.plane.normal), to_vector(cast_.half_extents)) + thickness_;
            const float speed = dot(node.plane.normal, to_vector(cast_.direction));
            const bool falls = speed < 0;
            const float per_height = 1 / std::max(std::abs(speed), 1e-20f);
            const float ahead = falls ? height : -height;
            const float near_until = (ahead + reach) * per_height;
            const float far_from = (ahead - reach) * per_height;
            const BspLink near_side = node.children[falls ? 1 : 0];
            const BspLink far_side = node.children[falls ? 0 : 1];
            if (near_until < enter) {
                link = far_side;
                continue;
            }
            if (far_from <= leave && !far_side.is_empty())
                stack_[size_++] = {far_side.bits, std::max(enter, far_from), leave};
            link = near_side;
            leave = std::min(leave, near_until);
        }
        if (!link.is_empty()) return link.leaf();
    }
    return std::nullopt;
}

}  // namespace physcore
