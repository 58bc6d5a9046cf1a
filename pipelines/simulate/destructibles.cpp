#include "pipelines/simulate/destructibles.h"

#include <algorithm>

namespace pipelines {

using namespace physcore;

Result<BodyId> SceneDestructibles::add(std::size_t index, const BodyDef& def, Recorder* recorder) {
    const formats::SceneFileBody& source = scene_.bodies[index];
    return system_.add(world_, *source.fracture, def).map([&](DestructibleId id) {
        ids_[index] = id;
        const std::vector<Fragment> fragments = system_.fragments(id);
        for (const Fragment& fragment : fragments) indices_[fragment.body] = index;
        if (recorder == nullptr) return fragments.front().body;
        for (const std::uint32_t leaf : source.fracture->leaves()) {
            recorder->track(source.name + '#' + std::to_string(leaf),
                            [this, id, leaf, origin = source.origin]() -> std::optional<DTransform> {
                                const BodyId body = system_.body_of(id, leaf);
                                if (!body) return {};
                                return world_.state(body)->pose * DTransform{-origin};
                            });
        }
        return fragments.front().body;
    });
}

Result<> SceneDestructibles::change(std::size_t index, const BodyDef& def) {
    for (const Fragment& fragment : system_.fragments(ids_[index])) {
        BodyDef own = *world_.definition(fragment.body);
        own.material = def.material;
        own.linear_drag = def.linear_drag;
        own.angular_drag = def.angular_drag;
        own.gravity_scale = def.gravity_scale;
        own.locked = def.locked;
        own.filter = def.filter;
        own.report_contacts = def.report_contacts;
        own.can_sleep = def.can_sleep;
        own.continuous = def.continuous;
        if (Result<> changed = world_.redefine(fragment.body, own); !changed) return changed;
    }
    return {};
}

Result<> SceneDestructibles::strike(std::size_t index, DVec3 point, float impulse) {
    const FractureTree& tree = *scene_.bodies[index].fracture;
    const auto away = [&](std::uint32_t leaf) {
        const Vec3 local = to_float(inverse(world_.state(system_.body_of(ids_[index], leaf))->pose) * point);
        const Aabb& box = tree.pieces()[leaf].shape.bounds();
        return std::pair(distance(local, min(max(local, box.low), box.high)), distance(local, box.center()));
    };
    const BodyId nearest = system_.body_of(ids_[index], std::ranges::min(tree.leaves(), {}, away));
    return system_.strike(world_, nearest, point, impulse).map([&] { note_breaks(); });
}

Result<> SceneDestructibles::shatter(std::size_t index) {
    return system_.shatter(world_, ids_[index]).map([&] { note_breaks(); });
}

Result<> SceneDestructibles::update() {
    noted_ = 0;
    if (indices_.empty()) return {};
    return system_.update(world_).map([&] { note_breaks(); });
}

std::vector<Fragment> SceneDestructibles::leaves_by_body(std::size_t index) const {
    std::vector<Fragment> fragments = system_.fragments(ids_[index]);
    for (Fragment& fragment : fragments) {
        for (const std::uint32_t piece : std::exchange(fragment.pieces, {}))
            std::ranges::copy(scene_.bodies[index].fracture->leaves(piece), std::back_inserter(fragment.pieces));
    }
    return fragments;
}

void SceneDestructibles::note_breaks() {
    for (const BreakEvent& event : system_.breaks().subspan(noted_)) {
        const std::size_t index = indices_.at(event.fragments.front());
        for (const BodyId fragment : event.fragments) indices_[fragment] = index;
        breaks_.emplace_back(index, event);
    }
    noted_ = system_.breaks().size();
}

}  // namespace pipelines
