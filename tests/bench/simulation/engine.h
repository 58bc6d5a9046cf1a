#pragma once

#include "physcore/world.h"

#include <cstddef>
#include <memory>
#include <vector>

namespace bench {

/// Boxes, capsules, hulls and meshes. Each engine takes the shape, motion, pose, density and material.
using Scene = std::vector<physcore::BodyDef>;

/// A scene in some engine, at 60 Hz, with sleep off, no drag, and otherwise that engine's defaults.
class Engine {
public:
    virtual ~Engine() = default;

    virtual void step() = 0;

    /// By index in the scene.
    [[nodiscard]] virtual physcore::DVec3 center_of_mass(std::size_t body) const = 0;
};

std::unique_ptr<Engine> make_physcore(const Scene& scene, physcore::Executor* executor = nullptr);

/// On one thread.
std::unique_ptr<Engine> make_jolt(const Scene& scene);

/// On one thread. Boxes only.
std::unique_ptr<Engine> make_bullet(const Scene& scene);

}  // namespace bench
