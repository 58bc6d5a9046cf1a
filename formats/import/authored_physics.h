#pragma once

#include "formats/import/affine.h"
#include "physcore/shapes/surface_material.h"

#include <cstdint>
#include <optional>
#include <string>
#include <vector>

namespace formats {

/// How the source marks a piece of hand-made collision.
enum class CollisionConvention : std::uint8_t {
    kUnreal,  ///< `UCX_`, `UBX_`, `USP_` and `UCP_` meshes.
    kGodot,   ///< `-col`, `-convcol`, `-colonly`, `-convcolonly` and `-rigid`.
    kPlain,   ///< A name such as `Collision`, or the role `collider`.
    kKhr,     ///< KHR_physics_rigid_bodies.
    kOmi,     ///< OMI_physics_body, OMI_physics_shape and OMI_collider.
};

enum class ColliderShape : std::uint8_t {
    kBox,
    kSphere,
    kCapsule,
    kCylinder,
    kPlane,
    kConvex,     ///< The hull of the mesh's positions. The mesh may have no triangles.
    kTriangles,  ///< The mesh's triangles as they are.
    kUnstated,   ///< A mesh that stands for collision, in whichever form suits it.
};

/// One hand-made shape, in the frame of its node, whose `world` may scale and mirror it.
struct SceneCollider {
    int node = -1;
    CollisionConvention convention = CollisionConvention::kPlain;
    ColliderShape shape = ColliderShape::kUnstated;

    /// In `Scene::meshes`, or -1. A box, sphere or capsule that has a mesh (`UBX_`, `USP_`, `UCP_`) is to be fitted to
    /// it, and the sizes below mean nothing.
    int mesh = -1;

    /// A box's whole edge lengths. A plane faces +Y and uses x and z, which are 0 where it is endless.
    DVec3 size;

    /// Along Y: between the centres of a capsule's caps, whatever the source's convention (it may be 0), or a
    /// cylinder's whole length.
    double height = 0;

    /// At +Y and at -Y. A sphere has its radius in both.
    double radius_top = 0;
    double radius_bottom = 0;

    /// Reports overlaps and stops nothing.
    bool trigger = false;

    /// The node of the art that the collider's name refers to, or -1.
    int render_node = -1;

    /// In `Scene::bodies`, `Scene::physics_materials` and `Scene::collision_filters`, or -1.
    int body = -1;
    int material = -1;
    int filter = -1;
};

enum class AuthoredMotion : std::uint8_t { kStatic, kKinematic, kDynamic };

/// A rigid body that the source declares. What it leaves out is absent. Vectors are in the node's frame.
struct SceneBody {
    int node = -1;
    AuthoredMotion motion = AuthoredMotion::kDynamic;

    /// Kilograms. Positive.
    std::optional<double> mass;
    std::optional<DVec3> center_of_mass;

    /// Principal moments in kg m^2, each positive, and the turn from their axes into the node's frame.
    std::optional<DVec3> inertia_diagonal;
    DQuat inertia_orientation;
};

struct ScenePhysicsMaterial {
    std::string name;
    double static_friction = 0.6;
    double dynamic_friction = 0.6;
    double restitution = 0;
    std::optional<physcore::Combine> friction_combine;
    std::optional<physcore::Combine> restitution_combine;
};

struct SceneCollisionFilter {
    std::string name;
    std::vector<std::string> systems;

    /// Empty when every system is allowed.
    std::vector<std::string> collide_with;
    std::vector<std::string> not_collide_with;
};

}  // namespace formats
