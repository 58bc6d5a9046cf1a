#include "testdata/models/vehicles.h"

namespace testdata {
namespace {

Material tire_rubber() { return {"Rubber", {0.02, 0.02, 0.022}}; }
Material bright_steel() { return {"Steel", {0.62, 0.63, 0.66}}; }

/// An outline of (forward, height), given a width.
Mesh side_view(const std::vector<Point>& outline, double width) {
    return turned(extrude(outline, width), {0, 1, 0}, -90);
}

Mesh five_spoked_rim(double radius, double width) {
    std::vector<Mesh> parts{tire(0.25 * radius, 1.1 * width, 10)};
    for (int spoke = 0; spoke < 5; ++spoke)
        parts.push_back(turned(box({1.06 * width, radius, 0.28 * radius}, {0, radius / 2, 0}), {1, 0, 0}, 72 * spoke));
    return merged(parts);
}

Mesh both_sides(const Mesh& mesh, double x) { return merged({moved(mesh, {x, 0, 0}), moved(mesh, {-x, 0, 0})}); }

/// Two wheels with no names.
void add_axle(Model& model, double radius, double width, double track, double place) {
    for (const double side : {0.5, -0.5})
        model.push_back({"", tire(radius, width), tire_rubber(), {side * track, radius, place}});
}

}  // namespace

Mesh tire(double radius, double width, int segments) {
    const double half = width / 2;
    const Mesh upright = lathe({{0, -half},
                                {0.88 * radius, -half},
                                {radius, -0.7 * half},
                                {radius, 0.7 * half},
                                {0.88 * radius, half},
                                {0, half}},
                               segments);
    return turned(upright, {0, 0, 1}, 90);
}

Model test_car(const TestCarDef& def) {
    const double length = def.wheelbase + 4.4 * def.wheel_radius;
    const double belt = def.wings + 0.15;
    Model model{
        {"Body",
         merged(
             {box({def.track - def.wheel_width - 2 * def.side_gap, belt - def.floor - 0.05, length - 0.1},
                  {0, (belt - 0.05 + def.floor) / 2, 0}),
              box({def.track + def.wheel_width + 0.1, belt - def.wings, length}, {0, (belt + def.wings) / 2, 0}),
              box({def.track, def.roof - belt + 0.05, length / 2}, {0, (def.roof + belt - 0.05) / 2, -0.1 * length})}),
         {"Paint", {0.6, 0.05, 0.04}}}};
    for (const char end : {'F', 'R'}) {
        for (const char side : {'L', 'R'}) {
            model.push_back({std::string("Wheel_") + end + side,
                             tire(def.wheel_radius, def.wheel_width),
                             tire_rubber(),
                             {def.track * (side == 'L' ? 0.5 : -0.5), def.wheel_radius,
                              def.wheelbase * (end == 'F' ? 0.5 : -0.5)}});
        }
    }
    return model;
}

Model test_motorcycle() {
    return {{"Frame",
             merged({box({0.3, 0.5, 0.7}, {0, 0.55, 0}), box({0.26, 0.12, 1.7}, {0, 0.82, -0.05}),
                     box({0.7, 0.04, 0.04}, {0, 0.89, 0.55})}),
             {"Paint", {0.05, 0.2, 0.6}}},
            {"Wheel_Front", tire(0.3, 0.11), tire_rubber(), {0, 0.3, 0.72}},
            {"Wheel_Rear", tire(0.3, 0.16), tire_rubber(), {0, 0.3, -0.72}}};
}

Model open_wheeler() {
    Model model = test_car();
    model[0].mesh = box({0.8, 0.7, 4}, {0, 0.57, 0});
    std::vector<Point> guard = arc({0, 0}, 0.38, 20, 160, 8);
    const std::vector<Point> underside = arc({0, 0}, 0.36, 160, 20, 8);
    guard.insert(guard.end(), underside.begin(), underside.end());
    std::vector<Mesh> parts{box({0.08, 0.14, 0.09}, {-0.05, 0, -0.14}), side_view(guard, 0.24), tire(0.16, 0.02),
                            box({0.03, 0.01, 0.01}, {0.1, 0.2, 0.05})};
    for (int spoke = 0; spoke < 5; ++spoke)
        parts.push_back(turned(box({0.03, 0.16, 0.04}, {0.1, 0.15, 0}), {1, 0, 0}, 72 * spoke));
    const DVec3 hub = model[1].translation;
    for (const Mesh& part : parts) model.push_back({"", part, bright_steel(), hub});
    return model;
}

Model test_trailer() {
    std::vector<Mesh> parts{box({1.4, 0.6, 2.6}, {0, 0.7, 0.1}), box({0.1, 0.08, 0.3}, {0, 0.45, 2.55}),
                            box({0.04, 0.5, 0.04}, {0, 0.4, 2.1})};
    for (const double side : {1.0, -1.0})
        parts.push_back(moved(turned(box({0.06, 0.08, 1.3}), {0, 1, 0}, -20 * side), {0.22 * side, 0.45, 1.9}));
    Model model{{"", merged(parts), bright_steel()}, {"", tire(0.1, 0.06), tire_rubber(), {0, 0.1, 2.1}}};
    add_axle(model, 0.3, 0.18, 1.65, 0);
    return model;
}

Model test_semi_trailer() {
    Model model{{"", merged({box({2.5, 2.7, 12}, {0, 2.55, 0}), box({1, 0.6, 4.5}, {0, 0.95, -3.3}),
                             both_sides(box({0.15, 1.25, 0.15}, {0, 0.625, 2.8}), 0.7)})}};
    for (const double place : {-2.0, -3.3, -4.6}) add_axle(model, 0.48, 0.38, 2.05, place);
    return model;
}

Model test_cart(int axles) {
    Model model{{"",
                 merged({box({1, 0.5, 3}, {0, 1, 0}), both_sides(box({0.06, 0.06, 2.3}, {0, 0.85, 2.55}), 0.4)}),
                 {"Wood", {0.4, 0.25, 0.1}}}};
    add_axle(model, 0.55, 0.08, 1.7, axles == 1 ? 0 : -1);
    if (axles > 1) add_axle(model, 0.55, 0.08, 1.7, 1);
    return model;
}

Model test_forklift() {
    Model model{
        {"",
         merged({box({0.5, 0.6, 2.2}, {0, 0.5, -0.1}), box({1.15, 0.5, 2.1}, {0, 1.05, -0.2}),
                 box({1, 0.9, 1}, {0, 1.7, 0}), both_sides(box({0.1, 2.1, 0.14}, {0, 1.15, 1.2}), 0.3),
                 box({0.9, 0.5, 0.34}, {0, 0.45, 1.15}),
                 both_sides(merged({box({0.12, 0.04, 1.15}, {0, 0.03, 1.9}), box({0.12, 0.6, 0.05}, {0, 0.32, 1.335})}),
                            0.3)}),
         {"Paint", {0.9, 0.6, 0.02}}}};
    add_axle(model, 0.33, 0.2, 1, 0.6);
    add_axle(model, 0.26, 0.16, 1, -0.9);
    return model;
}

Model off_roader() {
    constexpr double kRadius = 0.4;
    constexpr double kAxle = 1.25;
    std::vector<Point> flank{{-1.95, 0.46}};
    for (const double axle : {-kAxle, kAxle}) {
        const std::vector<Point> arch = arc({axle, 0.46}, 0.53, 180, 0, 5);
        flank.insert(flank.end(), arch.begin(), arch.end());
    }
    flank.insert(flank.end(), {{1.98, 0.46}, {1.98, 1.04}, {0.75, 1.16}, {-1.95, 1.16}});
    const Mesh pillars =
        both_sides(merged({box({0.08, 0.56, 0.1}, {0, 1.42, -1.86}), box({0.08, 0.56, 0.1}, {0, 1.42, -0.6})}), 0.78);

    Model model{{"Body", merged({side_view(flank, 1.76), pillars}), {"Paint", {0.85, 0.36, 0.03}}},
                {"Windows",
                 side_view({{-1.88, 1.15}, {0.7, 1.15}, {0.36, 1.7}, {-1.88, 1.7}}, 1.58),
                 {"Glass", {0.03, 0.07, 0.1}}},
                {"Roof", box({1.68, 0.07, 2.38}, {0, 1.72, -0.76}), {"White", {0.85, 0.84, 0.78}}},
                {"Underbody",
                 merged({box({0.86, 0.6, 3.8}, {0, 0.68, 0}), box({1.8, 0.16, 0.14}, {0, 0.52, 2.02}),
                         box({0.9, 0.26, 0.04}, {0, 0.84, 1.98})}),
                 {"Black", {0.03, 0.03, 0.03}}},
                {"Headlamps",
                 both_sides(moved(turned(tire(0.11, 0.06, 12), {0, 1, 0}, 90), {0, 0.85, 1.99}), 0.64),
                 {"Lamp", {1, 0.95, 0.7}}},
                {"Carried", turned(tire(0.36, 0.24), {0, 1, 0}, 90), tire_rubber(), {0, 1.02, -2.06}}};
    for (const char end : {'F', 'R'}) {
        for (const char side : {'L', 'R'}) {
            const DVec3 center{side == 'L' ? 0.8 : -0.8, kRadius, end == 'F' ? kAxle : -kAxle};
            model.push_back({std::string("Tire_") + end + side, tire(kRadius, 0.26, 24), tire_rubber(), center});
            model.push_back(
                {std::string("Rim_") + end + side, five_spoked_rim(0.62 * kRadius, 0.26), bright_steel(), center});
        }
    }
    return model;
}

Model office_chair() {
    Model model{{"Seat", merged({box({0.48, 0.08, 0.48}, {0, 0.48, 0}), box({0.44, 0.5, 0.06}, {0, 0.76, -0.22}),
                                 moved(cylinder(0.03, 0.38), {0, 0.08, 0}), box({0.56, 0.03, 0.56}, {0, 0.075, 0})})}};
    for (const double x : {-0.25, 0.25}) {
        for (const double z : {-0.25, 0.25})
            model.push_back({"Wheel", tire(0.03, 0.03, 12), tire_rubber(), {x, 0.03, z}});
    }
    return model;
}

Mesh joined(const Model& model) {
    std::vector<Mesh> parts;
    parts.reserve(model.size());
    for (const Node& node : model) parts.push_back(moved(node.mesh, node.translation));
    return merged(parts);
}

}  // namespace testdata
