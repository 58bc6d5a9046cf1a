#include "formats/export/gltf/node_transform.h"

namespace formats::exporting {
namespace {

constexpr std::pair<int, int> kAxisPairs[] = {{0, 1}, {0, 2}, {1, 2}};

bool are_square(DVec3 a, DVec3 b, double tolerance) { return std::abs(dot(a, b)) <= tolerance * length(a) * length(b); }

/// For columns at right angles, of which any may be zero. A mirror goes to the axis that it turns round the most.
Trs to_trs(const DMat3& linear, DVec3 translation) {
    DVec3 scale{length(linear.x), length(linear.y), length(linear.z)};
    const int first = largest_axis(scale);
    const int second = scale[(first + 1) % 3] >= scale[(first + 2) % 3] ? (first + 1) % 3 : (first + 2) % 3;
    const int third = 3 - first - second;
    DMat3 axes;
    axes[first] = normalize(linear[first], DMat3::identity()[first]);
    axes[second] =
        normalize(linear[second] - axes[first] * dot(axes[first], linear[second]), perpendicular(axes[first]));
    axes[third] = cross(axes[(third + 1) % 3], axes[(third + 2) % 3]);
    if (dot(axes[third], linear[third]) < 0) {
        axes[third] = -axes[third];
        const int mirrored = largest_axis(-DVec3{axes.x.x, axes.y.y, axes.z.z});
        axes[mirrored] = -axes[mirrored];
        scale[mirrored] = -scale[mirrored];
    }
    for (int axis = 0; axis < 3; ++axis) {
        if (std::abs(scale[axis] - 1) < 1e-12) scale[axis] = 1;
    }
    return {translation, to_quaternion(axes), scale};
}

/// Turns the columns of `linear` until they are at right angles, and returns the turn (one-sided Jacobi; Hestenes
/// 1958).
DMat3 square_up(DMat3& linear) {
    DMat3 turn = DMat3::identity();
    for (int sweep = 0; sweep < 16; ++sweep) {
        for (const auto& [i, j] : kAxisPairs) {
            if (are_square(linear[i], linear[j], 1e-14)) continue;
            const double zeta =
                (length_squared(linear[j]) - length_squared(linear[i])) / (2 * dot(linear[i], linear[j]));
            const double tangent = std::copysign(1.0, zeta) / (std::abs(zeta) + std::sqrt(1 + zeta * zeta));
            const double cosine = 1 / std::sqrt(1 + tangent * tangent);
            for (DMat3* matrix : {&linear, &turn}) {
                const DVec3 a = (*matrix)[i];
                const DVec3 b = (*matrix)[j];
                (*matrix)[i] = (a - b * tangent) * cosine;
                (*matrix)[j] = (b + a * tangent) * cosine;
            }
        }
    }
    return turn;
}

}  // namespace

NodeTransform split_transform(const Affine& transform) {
    DMat3 linear = transform.linear;
    // Less than this is the rounding of a source's floats.
    constexpr double kShear = 1e-5;
    const auto is_square = [&](auto pair) { return are_square(linear[pair.first], linear[pair.second], kShear); };
    if (std::ranges::all_of(kAxisPairs, is_square)) return {.own = to_trs(linear, transform.translation)};
    const DMat3 turn = square_up(linear);
    return {to_trs(linear, transform.translation), {.rotation = to_quaternion(transpose(turn))}};
}

void set_transform(Json& node, const Trs& trs) {
    for (const char* key : {"matrix", "translation", "rotation", "scale"}) node.erase(key);
    if (trs.translation != DVec3{}) node["translation"] = json_of(trs.translation);
    if (trs.rotation != DQuat{}) node["rotation"] = json_of(trs.rotation);
    if (trs.scale != Trs{}.scale) node["scale"] = json_of(trs.scale);
}

std::size_t place_node(Glb& glb, std::size_t node, const Affine& transform) {
    const NodeTransform split = split_transform(transform);
    set_transform(glb.node(node), split.own);
    if (!split.outer) return node;
    Json outer = {{"name", "shear"}, {"children", Json::array({node})}};
    set_transform(outer, *split.outer);
    return glb.add("nodes", std::move(outer));
}

}  // namespace formats::exporting
