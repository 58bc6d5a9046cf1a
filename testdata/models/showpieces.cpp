#include "testdata/models/showpieces.h"

#include <fmt/core.h>

namespace testdata {
namespace {

constexpr DVec3 kAboutX{1, 0, 0};
constexpr DVec3 kAboutY{0, 1, 0};
constexpr DVec3 kAboutZ{0, 0, 1};

/// Part of a ring about Z.
Mesh ring_part(double inner, double outer, double from, double to, double depth, int steps) {
    std::vector<Point> outline = arc({}, outer, from, to, steps);
    for (const Point point : arc({}, inner, to, from, steps)) outline.push_back(point);
    return extrude(outline, depth);
}

/// It lies along X.
Mesh roller(double radius, double from_x, double to_x, double height) {
    return moved(turned(cylinder(radius, to_x - from_x, 16), kAboutZ, -90), {from_x, height, 0});
}

Mesh with_half_turn(const Mesh& mesh) { return merged({mesh, turned(mesh, kAboutY, 180)}); }

/// Pieces in a few shades of one colour, dealt out so that no pattern shows.
class Shades {
public:
    Shades(std::string name, std::array<double, 3> colour) : name_(std::move(name)), colour_(colour) {}

    void add(Mesh piece) {
        ++count_;
        pieces_[(count_ + count_ * count_ / 7) % pieces_.size()].push_back(std::move(piece));
    }

    void add_to(Model& model) const {
        for (std::size_t shade = 0; shade < pieces_.size(); ++shade) {
            const double light = 0.72 + 0.28 * static_cast<double>(shade);
            const std::string name = fmt::format("{}_{}", name_, shade + 1);
            model.push_back(
                {name, merged(pieces_[shade]), {name, {light * colour_[0], light * colour_[1], light * colour_[2]}}});
        }
    }

private:
    std::string name_;
    std::array<double, 3> colour_;
    std::array<std::vector<Mesh>, 3> pieces_;
    std::size_t count_ = 0;
};

/// From a frame that has the ridge along X, and one slope along +Z.
Mesh on_roof(const Mesh& mesh) { return moved(turned(mesh, kAboutX, 36), {0, 2.28, 0}); }

void add_well_stones(Model& model) {
    Shades stones("Stones", {0.4, 0.39, 0.36});
    for (int course = 0; course < 4; ++course) {
        const double lip = course == 3 ? 0.035 : 0;
        for (int stone = 0; stone < 12; ++stone) {
            const double from = 30 * stone + 15 * course;
            const Mesh block =
                ring_part(0.52 - lip, 0.7 + lip + 0.008 * (stone % 3), from + 0.6, from + 29.4, 0.172, 2);
            stones.add(moved(turned(block, kAboutX, -90), {0, 0.09 + 0.186 * course, 0}));
        }
    }
    stones.add_to(model);
    model.push_back({"Shaft",
                     lathe({{0, 0}, {0.68, 0}, {0.68, 0.72}, {0.54, 0.72}, {0.54, 0.2}, {0, 0.2}}),
                     {"Mortar", {0.14, 0.13, 0.12}}});
    model.push_back({"Water", moved(cylinder(0.55, 0.04), {0, 0.19, 0}), {"Water", {0.03, 0.25, 0.42}}});
}

void add_well_roof(Model& model) {
    Shades tiles("Tiles", {0.52, 0.13, 0.06});
    for (int row = 0; row < 4; ++row) {
        for (int column = 0; column < 16; ++column) {
            const Mesh tile = moved(turned(box({0.215, 0.022, 0.2}), kAboutX, -6),
                                    {0.225 * (column % 8 - 3.5), 0.035, 0.1 + 0.165 * row});
            tiles.add(turned(on_roof(tile), kAboutY, column < 8 ? 0 : 180));
        }
    }
    tiles.add(roller(0.045, -0.91, 0.91, 2.31));
    tiles.add_to(model);
}

}  // namespace

Model lidded_well() {
    Model model;
    add_well_stones(model);
    add_well_roof(model);

    const Mesh post = box({0.11, 1.52, 0.11}, {0.62, 1.48, 0});
    const Mesh gable = moved(turned(extrude({{-0.5, 1.9}, {0.5, 1.9}, {0, 2.26}}, 0.06), kAboutY, 90), {0.62, 0, 0});
    const Mesh boards = on_roof(box({1.72, 0.03, 0.66}, {0, 0, 0.33}));
    model.push_back({"Frame", with_half_turn(merged({post, gable, boards})), {"Oak", {0.24, 0.115, 0.045}}});
    model.push_back({"Winch", roller(0.055, -0.6, 0.6, 1.5), {"Ash", {0.55, 0.35, 0.16}}});
    std::vector<Mesh> rope = {moved(cylinder(0.012, 0.3, 8), {0.27, 1.2, 0.06})};
    for (int turn = 0; turn < 9; ++turn) rope.push_back(roller(0.075, 0.27 - 0.035 * turn, 0.3 - 0.035 * turn, 1.5));
    model.push_back({"Rope", merged(rope), {"Hemp", {0.72, 0.6, 0.36}}});
    const Mesh pail = lathe({{0, 0}, {0.085, 0}, {0.11, 0.19}, {0.097, 0.19}, {0.075, 0.02}, {0, 0.02}}, 16);
    const Mesh handle = tube(arc({0, 0.17}, 0.105, 0, 180, 8), 0.008, 6);
    model.push_back({"Bucket", moved(merged({pail, handle}), {0.27, 0.93, 0.06}), {"Verdigris", {0.08, 0.42, 0.42}}});

    const Mesh slope = on_roof(box({1.8, 0.075, 0.7}, {0, 0.02, 0.35}));
    std::vector<Mesh> hulls = {cylinder(0.72, 0.73, 12), roller(0.06, -0.6, 0.6, 1.5)};
    for (const Mesh& hull : {post, gable, slope}) hulls.insert(hulls.end(), {hull, turned(hull, kAboutY, 180)});
    hulls.push_back(moved(lathe({{0, 0}, {0.085, 0}, {0.11, 0.19}, {0, 0.3}}, 8), {0.27, 0.93, 0.06}));
    for (std::size_t index = 0; index < hulls.size(); ++index)
        model.push_back({fmt::format("UCX_Shaft_{:02}", index), hulls[index]});
    return model;
}

Model treasure_chest() {
    const auto over_lid = [](const Mesh& mesh, double x) { return moved(turned(mesh, kAboutY, 90), {x, 0.36, 0}); };
    Shades planks("Planks", {0.3, 0.1, 0.04});
    for (int plank = 0; plank < 3; ++plank) planks.add(box({0.84, 0.114, 0.52}, {0, 0.062 + 0.119 * plank, 0}));
    for (int plank = 0; plank < 7; ++plank)
        planks.add(over_lid(ring_part(0.2, 0.26, 25.7 * plank + 0.5, 25.7 * plank + 25.2, 0.84, 2), 0));
    Model model{{"Core",
                 merged({box({0.82, 0.36, 0.5}, {0, 0.185, 0}), roller(0.245, -0.41, 0.41, 0.36)}),
                 {"DarkWood", {0.12, 0.04, 0.02}}}};
    planks.add_to(model);

    std::vector<Mesh> bands = {box({0.86, 0.045, 0.54}, {0, 0.0225, 0}), box({0.86, 0.04, 0.54}, {0, 0.36, 0}),
                               box({0.12, 0.15, 0.03}, {0, 0.33, 0.272})};
    for (const double x : {-0.37, -0.16, 0.16, 0.37}) {
        bands.push_back(box({0.06, 0.34, 0.536}, {x, 0.19, 0}));
        bands.push_back(over_lid(ring_part(0.22, 0.269, 0, 180, 0.06, 14), x));
    }
    model.push_back({"Bands", merged(bands), {"Brass", {0.85, 0.53, 0.1}}});
    model.push_back({"Keyhole",
                     merged({moved(sphere(0.017, 12), {0, 0.34, 0.279}), box({0.014, 0.045, 0.012}, {0, 0.31, 0.284})}),
                     {"Shadow", {0.01, 0.01, 0.01}}});
    return model;
}

}  // namespace testdata
