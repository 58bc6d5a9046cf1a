#include "tests/physcore/dynamics/scene.h"

#include "tests/support/meshes.h"

#include <cmath>
#include <vector>

namespace tests {

Shape ball(float radius) { return must(make_shape(Sphere{radius})); }
Shape box(Vec3 half_extents) { return must(make_shape(Box{half_extents})); }
Shape cube(float half_size) { return box({half_size, half_size, half_size}); }
Shape capsule(float radius, float half_height) { return must(make_shape(Capsule{radius, half_height})); }
Shape mesh(const MeshGeometry& geometry) { return must(make_shape(must(TriangleMesh::build(geometry)))); }

Shape rock(float radius, Random& random) {
    std::vector<Vec3> points(14);
    for (Vec3& point : points) point = multiply(to_float(random.direction()), {1, 0.7f, 0.85f}) * radius;
    return must(make_shape(must(build_convex_hull(points))));
}

Shape flat_mesh(float half_size, int cells) {
    const auto at = [&](int i, int k) {
        return Vec3{static_cast<float>(2 * i - cells), 0, static_cast<float>(2 * k - cells)} * (half_size / cells);
    };
    MeshGeometry geometry;
    for (int i = 0; i < cells; ++i) {
        for (int k = 0; k < cells; ++k) add_quad(geometry, at(i, k), at(i, k + 1), at(i + 1, k + 1), at(i + 1, k));
    }
    return mesh(geometry);
}

Shape chair(float size) {
    std::vector<CompoundChild> parts;
    const auto add = [&](Vec3 center, Vec3 half_extents) {
        parts.push_back({box(half_extents * size), {center * size}});
    };
    for (const float x : {-0.2f, 0.2f}) {
        for (const float z : {-0.2f, 0.2f}) add({x, 0.225f, z}, {0.02f, 0.225f, 0.02f});
        add({x, 0.75f, -0.2f}, {0.02f, 0.25f, 0.02f});
    }
    add({0, 0.475f, 0}, {0.23f, 0.025f, 0.23f});
    for (const float y : {0.65f, 0.8f, 0.95f}) add({0, y, -0.2f}, {0.18f, 0.04f, 0.01f});
    return must(make_shape(parts));
}

BodyId Scene::add(const BodyDef& def) { return must(world.add_body(def)); }

BodyId Scene::add_static(const Shape& shape, const DTransform& pose, const SurfaceMaterial& material) {
    return add({.shape = shape, .motion = Motion::kStatic, .pose = pose, .material = material});
}

BodyId Scene::add_floor(const SurfaceMaterial& material) {
    return add_static(box({100, 1, 100}), {{0, -1, 0}}, material);
}

JointId Scene::join(const JointDef& def) { return must(world.add_joint(def)); }

void Scene::step() { must(world.step()); }

void Scene::run(double seconds) {
    run(seconds, [] {});
}

void Scene::run(double seconds, FunctionRef<void()> watch) {
    for (long tick = std::lround(seconds / kTick); tick > 0; --tick) {
        step();
        watch();
    }
}

bool Scene::settle(BodyId body, double seconds) {
    for (long tick = std::lround(seconds / kTick); tick > 0 && state(body).awake; --tick) step();
    return !state(body).awake;
}

double Scene::period(double seconds, FunctionRef<double()> signal) {
    std::vector<double> crossings;
    double time = 0;
    double last = signal();
    run(seconds, [&] {
        time += kTick;
        const double now = signal();
        if (last < 0 && now >= 0) crossings.push_back(time - kTick * now / (now - last));
        last = now;
    });
    if (crossings.size() < 2) throw std::runtime_error("the signal does not oscillate");
    return (crossings.back() - crossings.front()) / static_cast<double>(crossings.size() - 1);
}

BodyState Scene::state(BodyId body) const { return must(world.state(body)); }
JointState Scene::state(JointId joint) const { return must(world.state(joint)); }
double Scene::mass(BodyId body) const { return must(world.definition(body)).mass->mass; }

DVec3 Scene::angular_momentum(BodyId body) const {
    const BodyDef def = must(world.definition(body));
    const DQuat rotation = def.pose.rotation;
    return rotate(rotation, to_double(def.mass->inertia) * unrotate(rotation, to_double(def.angular_velocity)));
}

double Scene::kinetic_energy(BodyId body) const {
    return (mass(body) * length_squared(to_double(velocity(body))) +
            dot(angular_momentum(body), to_double(spin(body)))) /
           2;
}

double Scene::energy(BodyId body) const {
    return kinetic_energy(body) + mass(body) * kGravity * state(body).center_of_mass.y;
}

}  // namespace tests
