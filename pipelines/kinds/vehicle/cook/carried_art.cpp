// Finds the art that steers and rises with a wheel but does not spin: brake calipers inside it, mudguards around it,
// and the fork that holds a front wheel.

#include "formats/text/matching.h"
#include "physcore/vehicle/wheel_parts.h"
#include "pipelines/geometry/triangle_tree.h"
#include "pipelines/kinds/vehicle/cook/vehicle_work.h"
#include "pipelines/kinds/vehicle/wheels/pieces.h"

#include <map>

namespace pipelines::vehicle {
namespace {

using physcore::vehicle::WheelPart;
using Triangles = std::vector<std::uint32_t>;

// In radii. A mudguard stays this near the axle, and this near the tyre's side; what is this close to it touches it.
constexpr double kMudguardReach = 1.65;
constexpr double kMudguardSide = 0.8;
constexpr double kTouching = 0.04;

bool names_caliper(std::string_view name) {
    return std::ranges::any_of(formats::words_of(name), [](const std::string& word) {
        return word.find("caliper") != std::string::npos || word.find("calliper") != std::string::npos ||
               word == "knuckle";
    });
}

class CarriedArtFinder {
public:
    CarriedArtFinder(VehicleWork& job, DVec3 offset)
        : job_(job), nodes_(job.work.scene.nodes), wheel_of_(job.stance.set.wheel_of), offset_(offset) {
        for (std::uint32_t triangle = 0; triangle < job.movers.size(); ++triangle) {
            Mover& mover = movers_[job.movers[triangle]];
            mover.triangles.push_back(triangle);
            for (const std::uint32_t corner : job.drawn.triangles[triangle])
                mover.bounds.add(job.drawn.positions[corner]);
        }
    }

    void find_for(int wheel) {
        std::map<int, Triangles> inside;
        for (std::uint32_t triangle = 0; triangle < wheel_of_.size(); ++triangle) {
            if (wheel_of_[triangle] == wheel) inside[job_.movers[triangle]].push_back(triangle);
        }
        if (inside.empty()) return;
        std::vector<WheelPart> parts;
        parts.reserve(inside.size());
        for (const auto& [node, triangles] : inside) parts.push_back(measure(wheel, triangles));
        const auto reach_down = [](const WheelPart& part) { return part.box.low.y; };
        const int tire =
            std::next(inside.begin(), std::ranges::min_element(parts, {}, reach_down) - parts.begin())->first;

        const std::vector<bool> is_caliper = physcore::vehicle::find_calipers(parts);
        for (std::size_t index = 0; const auto& [node, triangles] : inside) {
            const bool is_named = names_caliper(nodes_[node].name);
            if (node != tire && (is_caliper[index] || is_named)) carry(wheel, triangles);
            ++index;
        }
        if (inside[tire].size() < movers_[tire].triangles.size()) find_calipers_among_pieces(wheel);
        for (const auto& [node, mover] : movers_) {
            if (node != tire && is_fork(wheel, node)) {
                job_.fork_nodes.push_back(node);
                carry(wheel, mover.triangles);
            }
        }
        for (const auto& [node, mover] : movers_) {
            if (node != tire && is_mudguard(wheel, node, tire)) carry(wheel, mover.triangles);
        }
    }

private:
    struct Mover {
        Triangles triangles;
        DAabb bounds;
    };

    [[nodiscard]] const Disc& disc(int wheel) const { return job_.stance.set.wheels[wheel]; }
    [[nodiscard]] Corners corners(std::uint32_t triangle) const {
        return corners_of(job_.drawn.positions, job_.drawn.triangles[triangle]);
    }

    /// In the wheel's radii: along its axle, up and forward.
    [[nodiscard]] WheelPart measure(int wheel, const Triangles& triangles) const {
        const Disc& tire = disc(wheel);
        const DVec3 ahead = normalize(cross(tire.axis, job_.stance.up));
        const DVec3 up = cross(ahead, tire.axis);
        WheelPart part;
        for (const std::uint32_t triangle : triangles) {
            Corners local = corners(triangle);
            for (DVec3& corner : local) {
                const DVec3 offset = (corner - tire.center) / tire.radius;
                corner = {dot(offset, tire.axis), dot(offset, up), dot(offset, ahead)};
            }
            part.add(local);
        }
        return part;
    }

    void carry(int wheel, const Triangles& triangles) {
        for (const std::uint32_t triangle : triangles) {
            wheel_of_[triangle] = kNoWheel;
            job_.carried_by[triangle] = wheel;
        }
    }

    /// For a wheel that shares its mesh, and so is cut out of it piece by piece.
    void find_calipers_among_pieces(int wheel) {
        if (pieces_.empty()) pieces_ = wheels::split_pieces(job_.drawn).connected;
        std::vector<Triangles> own;
        std::vector<WheelPart> parts;
        for (const wheels::MeshPiece& piece : pieces_) {
            if (!std::ranges::all_of(piece.triangles,
                                     [&](std::uint32_t triangle) { return wheel_of_[triangle] == wheel; }))
                continue;
            own.push_back(piece.triangles);
            parts.push_back(measure(wheel, piece.triangles));
        }
        const std::vector<bool> is_caliper = physcore::vehicle::find_calipers(parts);
        for (std::size_t index = 0; index < own.size(); ++index) {
            if (is_caliper[index]) carry(wheel, own[index]);
        }
    }

    [[nodiscard]] bool is_below(int node, int above) const {
        while (node >= 0 && node != above) node = nodes_[node].parent;
        return node == above;
    }

    /// Whether it is near the wheel, is not carried yet, and would move nothing that is far from it.
    [[nodiscard]] bool is_free_near(int wheel, int node, double reach) const {
        const Mover& mover = movers_.at(node);
        const DAabb room = DAabb{disc(wheel).center, disc(wheel).center}.grown(reach);
        if (!room.contains(mover.bounds) || job_.carried_by[mover.triangles[0]] != kNoWheel) return false;
        return std::ranges::all_of(movers_, [&](const auto& other) {
            return room.contains(other.second.bounds) || !is_below(other.first, node);
        });
    }

    [[nodiscard]] bool is_lone_front_wheel(int wheel) const { return wheel == 0 && job_.stance.is_alone(0); }

    /// It comes down to the hub on both sides. A wheel steers about the vertical through its centre, which would swing
    /// raked handlebars off the frame, so a tall fork counts only if the artist put its pivot on that line.
    [[nodiscard]] bool is_fork(int wheel, int node) const {
        const Disc& tire = disc(wheel);
        if (!is_lone_front_wheel(wheel) ||
            !is_free_near(wheel, node, std::max(job_.stance.wheelbase(), 3 * tire.radius)))
            return false;
        const WheelPart part = measure(wheel, movers_.at(node).triangles);
        const double side = 0.4 * tire.width / tire.radius;
        const DVec3 pivot = job_.stance.local(nodes_[node].world.translation + offset_ - tire.center);
        return part.inner < 0.5 && part.box.low.x < -side && part.box.high.x > side && part.box.high.y > 1 &&
               part.box.low.y > -0.6 && -part.box.low.z * tire.radius < 0.6 * job_.stance.wheelbase() &&
               (part.outer < 2 || length(DVec3{pivot.x, 0, pivot.z}) < 0.15 * tire.radius);
    }

    /// It arches over the tread and hugs it. One that is bolted to the body, or lines an arch, stays with the body.
    [[nodiscard]] bool is_mudguard(int wheel, int node, int tire_node) const {
        const Disc& tire = disc(wheel);
        if (!is_free_near(wheel, node, 2 * tire.radius + tire.width)) return false;
        const Triangles& own = movers_.at(node).triangles;
        const WheelPart part = measure(wheel, own);
        const double half_width = tire.width / (2 * tire.radius);
        if (part.outer > kMudguardReach || part.box.high.y < 1 || part.box.low.y < -0.7 || part.box.size().z < 0.9 ||
            part.box.low.x > 0 || part.box.high.x < 0 ||
            std::max(-part.box.low.x, part.box.high.x) > half_width + kMudguardSide)
            return false;
        const bool has_motorcycle_fork = is_lone_front_wheel(wheel) && job_.stance.is_in_line();
        return has_motorcycle_fork || is_below(node, tire_node) || !belongs_to_body(wheel, node);
    }

    [[nodiscard]] bool belongs_to_body(int wheel, int node) const {
        const Disc& tire = disc(wheel);
        Mesh body{job_.drawn.positions};
        for (std::size_t triangle = 0; triangle < wheel_of_.size(); ++triangle) {
            if (wheel_of_[triangle] == kNoWheel && job_.carried_by[triangle] == kNoWheel &&
                job_.movers[triangle] != node)
                body.triangles.push_back(job_.drawn.triangles[triangle]);
        }
        if (body.triangles.empty()) return false;
        const TriangleTree tree(body);
        if (tree.cast_ray(tire.center + job_.stance.up * tire.radius, job_.stance.up, tire.radius)) return true;
        // Its stays meet the suspension at the hub.
        const auto touches = [&](DVec3 point) {
            return tire.from_axis(point) > 0.6 * tire.radius && tree.is_within(point, kTouching * tire.radius);
        };
        return std::ranges::any_of(movers_.at(node).triangles, [&](std::uint32_t triangle) {
            return std::ranges::any_of(corners(triangle), touches) || touches(centroid(corners(triangle)));
        });
    }

    VehicleWork& job_;
    const std::vector<formats::SceneNode>& nodes_;
    std::vector<int>& wheel_of_;
    DVec3 offset_;
    std::map<int, Mover> movers_;

    /// Found when first needed.
    std::vector<wheels::MeshPiece> pieces_;
};

}  // namespace

void find_carried_art(VehicleWork& job, DVec3 offset) {
    job.movers = find_movers(job.work.scene, job.drawn);
    job.carried_by.assign(job.movers.size(), kNoWheel);
    CarriedArtFinder finder(job, offset);
    for (int wheel = 0; wheel < std::ssize(job.stance.set.wheels); ++wheel) finder.find_for(wheel);
}

}  // namespace pipelines::vehicle
