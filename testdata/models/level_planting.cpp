#include "physcore/math/quat.h"
#include "physcore/math/random.h"
#include "physcore/math/trig.h"
#include "testdata/models/levels.h"

#include <fmt/core.h>

#include <algorithm>
#include <optional>
#include <stdexcept>

namespace testdata {
namespace {

/// The floor is `kColumns` by `kRows` tiles. A partition with a door parts the hall, at low X, from the far room.
constexpr int kColumns = 8;
constexpr int kRows = 4;
constexpr int kHallColumns = 5;

constexpr double kWallTop = 7;
constexpr double kWallWidth = 0.3;
constexpr double kSlabDepth = 0.25;
constexpr double kGalleryHeight = 2.7;

/// Every number is drawn whether or not the defect is planted, so that the twins differ in nothing else.
class LevelPlanter {
public:
    explicit LevelPlanter(const PlantingDef& def) : def_(def), random_(def.seed * 977 + 13) {}

    Planting build() {
        if (std::ranges::find(kLevelDefects, def_.defect) == std::end(kLevelDefects))
            throw std::invalid_argument("no level defect is called " + std::string(def_.defect));
        spawn_ = {tile_ * 0.5, 0, tile_ * 1.5};
        plan_doorway();
        add_floor();
        add_outer_walls();
        add_partition();
        add_gallery();
        add_pillar();
        place_spawn_and_goal();
        put_far_away();
        return std::move(out_);
    }

private:
    [[nodiscard]] bool is(std::string_view defect) const { return def_.defect == defect; }
    [[nodiscard]] bool has(std::string_view defect) const { return is(defect) && def_.planted; }

    /// The defect's measure, from the range of the planted level or of its twin.
    [[nodiscard]] double measure(double bad_low, double bad_high, double good_low, double good_high) const {
        return def_.planted ? bad_low + (bad_high - bad_low) * amount_ : good_low + (good_high - good_low) * amount_;
    }

    void mark(DVec3 place, double reach, std::string node = {}, double measured = 0) {
        out_.place = place;
        out_.reach = reach;
        out_.node = std::move(node);
        out_.measure = measured;
    }

    void add(std::string name, Mesh mesh, std::string extras = {}) {
        out_.model.push_back({.name = std::move(name), .mesh = std::move(mesh), .extras = std::move(extras)});
    }

    void plan_doorway() {
        const DVec3 door{partition_, 0, door_z_};
        if (is("too-narrow")) {
            door_width_ = measure(0.42, 0.57, 0.66, 0.9);
            mark(door, 1, "Partition", door_width_);
        } else if (is("low-ceiling")) {
            door_height_ = measure(1.25, 1.76, 1.88, 2.1);
            mark(door + DVec3{0, door_height_, 0}, 1.2, "Lintel", door_height_);
        } else if (is("step-too-high")) {
            far_floor_ = measure(0.37, 0.46, 0.2, 0.33);
            mark(door, 1.2, "Floor", far_floor_);
        } else if (is("too-steep")) {
            const double degrees = measure(47, 59, 30, 43);
            const double angle = physcore::trig::radians(degrees);
            far_floor_ = 1.9;
            const double run = far_floor_ * physcore::trig::cos(angle) / physcore::trig::sin(angle);
            add("Ramp", ramp({partition_ - run, 0, door_z_ - 0.8}, {partition_, far_floor_, door_z_ + 0.8}));
            mark(door + DVec3{-run / 2, far_floor_ / 2, 0}, 2, "Ramp", degrees);
        }
    }

    void add_floor() {
        for (int column = 0; column < kColumns; ++column) {
            for (int row = 0; row < kRows; ++row) {
                const std::string name = fmt::format("Floor_{}", column * kRows + row);
                const DVec3 low{column * tile_ + seam_, -kSlabDepth, row * tile_ + seam_};
                const DVec3 high{(column + 1) * tile_, column < kHallColumns ? 0 : far_floor_, (row + 1) * tile_};
                const double dirt = random_.uniform();
                if (column == chosen_column_ && row == chosen_row_ && add_chosen_tile(name, low, high)) continue;
                add(name, dirt < 0.1 ? flipped(slab(low, high)) : slab(low, high));
                if (dirt > 0.8) add("UCX_" + name + "_00", slab(low, high + DVec3{0, (dirt - 0.9) * 0.08, 0}));
            }
        }
    }

    /// False when the defect is not in the floor.
    bool add_chosen_tile(const std::string& name, DVec3 low, DVec3 high) {
        const DVec3 middle{(low.x + high.x) / 2, 0, (low.z + high.z) / 2};
        const std::string proxy = "UCX_" + name;
        if (is("hole") && first_form_) {
            add(name, slab(low, high));
            add(proxy + "_00", slab(low, high - DVec3{measure(1, tile_ - 0.2, 0, 0), 0, 0}));
            mark(middle, tile_ * 0.75, name);
        } else if (is("crack")) {
            const double width = measure(0.01, 0.15, 0, 0);
            const Mesh short_tile = slab(low, high - DVec3{width, 0, 0});
            add(name, first_form_ ? short_tile : slab(low, high));
            if (!first_form_) add(proxy + "_00", short_tile);
            mark({high.x, 0, middle.z}, tile_ * 0.6, "Floor", width + seam_);
        } else if (is("snag")) {
            const double lip = measure(0.06, first_form_ ? 0.3 : 0.5, 0.004, 0.008);
            add(name, slab(low, high));
            add(proxy + "_00", slab(low, high + DVec3{0, first_form_ ? lip : 0, 0}));
            if (!first_form_) add(proxy + "_01", slab(low, {low.x + 0.05, lip, high.z}));
            mark(middle, tile_ * 0.8, name, lip);
        } else if (is("trap")) {
            const double depth = measure(1.9, 4, 0.55, 0.9);
            const DVec3 foot{low.x - 0.2, -depth, low.z - 0.2};
            const DVec3 rim{high.x + 0.2, -0.1, high.z + 0.2};
            add("Pit", merged({slab(foot - DVec3{0, 0.2, 0}, {rim.x, -depth, rim.z}), slab(foot, {low.x, rim.y, rim.z}),
                               slab(foot, {rim.x, rim.y, low.z}), slab({high.x, -depth, foot.z}, rim),
                               slab({foot.x, -depth, high.z}, rim)}));
            mark(middle - DVec3{0, depth, 0}, tile_ * 0.75, "Pit");
        } else if (has("leak") && first_form_) {
            mark(middle, tile_ * 0.8, "Floor");
        } else {
            return false;
        }
        return true;
    }

    void add_outer_walls() {
        const double length = kColumns * tile_;
        const double width = kRows * tile_;
        add("Wall_West", slab({-kWallWidth, -1, 0}, {0.01, kWallTop, width}));
        add("Wall_East", slab({length - 0.01, -1, 0}, {length + kWallWidth, kWallTop, width}));
        add("Wall_North", slab({0, -1, width - 0.01}, {length, kWallTop, width + kWallWidth}));
        const double gap = is("leak") && !first_form_ ? measure(0.8, 2, 0, 0) : 0;
        const double gap_at = (chosen_column_ + 0.5) * tile_;
        add("Wall_South_1", slab({0, -1, -kWallWidth}, {gap_at - gap / 2, kWallTop, 0.01}));
        add("Wall_South_2", slab({gap_at + gap / 2, -1, -kWallWidth}, {length, kWallTop, 0.01}));
        if (gap > 0) mark({gap_at, 0, 0}, 1.5);
    }

    void add_partition() {
        const double near = door_z_ - door_width_ / 2;
        const double far = door_z_ + door_width_ / 2;
        const double back = partition_ + partition_width_;
        add("Partition_1", slab({partition_, 0, 0}, {back, kWallTop, near}));
        add("Partition_2", slab({partition_, 0, far}, {back, kWallTop, kRows * tile_}));
        const double sill = has("unreachable") ? 0 : far_floor_ + door_height_;
        add("Lintel", slab({partition_, sill, near}, {back, kWallTop, far}));
        if (!is("hole") || first_form_) return;
        const double missing = measure(1, 1.8, 0, 0);
        add("UCX_Partition_1_00", slab({partition_, 0, missing}, {back, kWallTop, near}));
        mark({partition_, 1, missing / 2}, 1.6, "Partition_1");
    }

    /// A second storey along the north wall, by straight stairs, by stairs with a ramp for collision, or by a spiral.
    void add_gallery() {
        const double near = (kRows - 1) * tile_ + 0.4;
        const double far = kRows * tile_;
        const double top = 5.2;
        const std::uint32_t form = random_.below(3);
        if (form == 2) {
            const DVec3 newel{top, 0, near - 0.4};
            add("Spiral", moved(turned(spiral_stairs(1.5, kGalleryHeight, 300, 15), {0, 1, 0}, -30), newel));
            add("Gallery", slab({top, kGalleryHeight - 0.2, newel.z + 0.2}, {partition_, kGalleryHeight, far}));
            return;
        }
        add("Stairs", stairs({1.2, 0, near}, {top, kGalleryHeight, far}, 15));
        if (form == 1) add("UCX_Stairs_00", ramp({1.05, 0, near}, {top, kGalleryHeight, far}));
        add("Gallery", slab({top, kGalleryHeight - 0.2, near}, {partition_, kGalleryHeight, far}));
    }

    /// In the far room, with a proxy that is only roughly its shape.
    void add_pillar() {
        const DVec3 foot{(kColumns - 1.4) * tile_, far_floor_, tile_ * 1.2};
        add("Pillar", moved(cylinder(0.35, 4, 10), foot));
        const double stretch = is("invisible-wall") && first_form_ ? measure(1, 2.5, 0, 0.1) : 0;
        add("UCX_Pillar_00", slab(foot - DVec3{0.35, 0, 0.35}, foot + DVec3{0.35, 4, 0.35 + stretch}));
        if (!is("invisible-wall")) return;
        if (first_form_) return mark(foot + DVec3{0, 1, 0.35 + stretch / 2}, 1 + stretch / 2, "Pillar");
        const DVec3 start = foot + DVec3{-0.05, 0, 2};
        add("Screen", slab(start, start + DVec3{0.1, 3, 1 + 2 * amount_}),
            def_.planted ? R"({"physcook": {"role": "collider"}})" : "");
        mark(start + DVec3{0, 1, 0.5 + amount_}, 1.2 + amount_, "Screen");
    }

    void place_spawn_and_goal() {
        goal_ = {(kColumns - 0.4) * tile_, far_floor_, (kRows - 0.6) * tile_};
        if (is("unreachable")) mark(goal_, 0.01);
        if (!is("bad-spawn")) return;
        const DVec3 middle{(chosen_column_ + 0.5) * tile_, 0, tile_ * 0.5};
        add("Block", slab(middle - DVec3{0.8, 0, tile_ * 0.5}, middle + DVec3{0.8, 2.5, 0.8}));
        if (def_.planted) spawn_ = first_form_ ? middle + DVec3{amount_ * 0.6, 0, 0} : DVec3{-1 - 5 * amount_, 0, 2};
        mark(spawn_, 0.01);
    }

    void put_far_away() {
        const double degrees = random_.uniform(0, 360);
        constexpr double kDistances[] = {0, 50, 2000, 20'000};
        const DVec3 offset = multiply(random_.in_cube(kDistances[random_.below(4)]), {1, 0.05, 1});
        for (Node& node : out_.model) {
            node.mesh = turned(std::move(node.mesh), {0, 1, 0}, degrees);
            node.translation = offset;
        }
        const Mesh points = moved(turned({.vertices = {out_.place, spawn_, goal_}}, {0, 1, 0}, degrees), offset);
        const auto text = [&](int k) {
            return fmt::format("[{}, {}, {}]", points.vertices[k].x, points.vertices[k].y, points.vertices[k].z);
        };
        out_.place = points.vertices[0];

        // A goal behind a near miss would be a second defect.
        const bool with_goal = out_.measure == 0;
        const bool jumps = is("trap") || (random_.below(2) == 0 && !is("step-too-high"));
        out_.settings = fmt::format(R"({{"level.spawn": {}, "level.goals": [{}], "controller.jump": {}}})", text(1),
                                    with_goal ? text(2) : "", jumps ? 1 : 0);
    }

    PlantingDef def_;
    physcore::Random random_;
    Planting out_;

    /// Most defects come in two forms. `amount_` runs from 0 to 1.
    bool first_form_ = def_.seed % 2 == 0;
    double amount_ = random_.uniform();

    double tile_ = random_.uniform(2, 2.6);

    /// Kit pieces seldom meet exactly.
    double seam_ = random_.below(2) == 0 ? 0 : 0.0003;
    int chosen_column_ = 1 + static_cast<int>(random_.below(3));
    int chosen_row_ = 1;

    double partition_ = kHallColumns * tile_;
    double partition_width_ = random_.uniform(0.1, 1.2);
    double door_z_ = random_.uniform(1.5, 2) * tile_;
    double door_width_ = random_.uniform(1, 1.6);
    double door_height_ = 2.3;
    double far_floor_ = 0;
    DVec3 spawn_;
    DVec3 goal_;
};

}  // namespace

Planting plant_level(const PlantingDef& def) { return LevelPlanter(def).build(); }

}  // namespace testdata
