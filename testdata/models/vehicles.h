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

/// For the demo: with wheel arches, windows and lamps, separate rims, and a spare wheel on its back.
[[nodiscard]] Model off_roader();

/// Not a vehicle, though its castors are named as wheels.
[[nodiscard]] Model office_chair();

/// All of a model in the frame of the file.
[[nodiscard]] Mesh joined(const Model& model);

}  // namespace testdata
