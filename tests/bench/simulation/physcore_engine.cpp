#include "tests/bench/simulation/engine.h"

#include <stdexcept>

namespace bench {
namespace {

class PhyscoreEngine final : public Engine {
public:
    PhyscoreEngine(const Scene& scene, physcore::Executor* executor)
        : world_(physcore::World::create({.sleep = false, .executor = executor}).value()) {
        for (const physcore::BodyDef& def : scene) bodies_.push_back(world_.add_body(def).value());
    }

    void step() override {
        if (const physcore::Result<> done = world_.step(); !done) throw std::runtime_error(done.error().message);
    }

    [[nodiscard]] physcore::DVec3 center_of_mass(std::size_t body) const override {
        return world_.state(bodies_[body]).value().center_of_mass;
    }

private:
    physcore::World world_;
    std::vector<physcore::BodyId> bodies_;
};

}  // namespace

std::unique_ptr<Engine> make_physcore(const Scene& scene, physcore::Executor* executor) {
    return std::make_unique<PhyscoreEngine>(scene, executor);
}

}  // namespace bench
