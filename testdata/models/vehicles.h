#pragma once

#include "testdata/models/model.h"

/// Each stands on y = 0 and faces +Z. Every wheel is a node about its own centre.
namespace testdata {

/// A closed tyre about X, with rounded shoulders.
[[nodiscard]] Mesh tire(double radius, double width, int segments = 20);

struct TestCarDef {
    double wheel_radius = 0.32;
    double wheel_width = 0.2;
    double track = 1.5;
    double wheelbase = 2.6;

    /// Above the ground: the floor, and the wings over the wheels.
    double floor = 0.22;
    double wings = 0.82;

    /// Beside the wheels, up to the narrow lower body.
    double side_gap = 0.25;
    double roof = 1.45;
};

/// Boxes on four wheels. The nodes are Body, then Wheel_FL, Wheel_FR, Wheel_RL and Wheel_RR.
[[nodiscard]] Model test_car(const TestCarDef& def = {});

/// Frame, Wheel_Front and Wheel_Rear.
[[nodiscard]] Model test_motorcycle();

/// The test car with no wings. After its nodes come the front left wheel's caliper and mudguard, and then its disc,
/// valve and five spokes. None of those has a name.
[[nodiscard]] Model open_wheeler();

/// A box on one axle, with an A-frame whose tip is at (0, 0.45, 2.7), and a jockey wheel that stands on the road.
[[nodiscard]] Model test_trailer();

/// A box 12 m long, whose floor is 1.2 m up, on three axles at its rear and two legs that stand on the road.
[[nodiscard]] Model test_semi_trailer();

/// A bed on two axles far apart, or on one, with two shafts that reach to z = 3.7.
[[nodiscard]] Model test_cart(int axles);

/// With larger wheels in front, a mast, and its forks on the floor.
[[nodiscard]] Model test_forklift();

/// For the demo: with wheel arches, windows and lamps, separate rims, and a spare wheel on its back.
[[nodiscard]] Model off_roader();

/// Not a vehicle, though its castors are named as wheels.
[[nodiscard]] Model office_chair();

/// All of a model in the frame of the file.
[[nodiscard]] Mesh joined(const Model& model);

}  // namespace testdata
