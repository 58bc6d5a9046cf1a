#pragma once

#include "testdata/models/character.h"

// Characters whose anatomy is hard to read, in the frame of `character.h`.

namespace testdata {

/// Eleven boxes on plain nodes, 1.9 m tall, with the clip "march". Its nodes are hips, chest and head, and with .L and
/// .R: upper_arm, forearm, thigh and shin.
[[nodiscard]] Character blocky();

/// The joints of a side view, as (z, y) at a shoulder height of about 1.
struct QuadrupedDef {
    /// From the hip or the shoulder to the ground. Each has five joints.
    std::vector<Point> hind;
    std::vector<Point> front;

    /// From the shoulders to the nose; the last link is the head.
    std::vector<Point> neck;
    double tail_length = 0;
    int tail_bones = 4;
    double scale = 1;
};

[[nodiscard]] QuadrupedDef cat_build();
[[nodiscard]] QuadrupedDef wolf_build();
[[nodiscard]] QuadrupedDef horse_build();

/// Rigged as Blender's Rigify does it. Each part of a leg is halved into two DEF- bones, legs hang from ORG- bones
/// without skin, an MCH- row copies each leg, and the tail runs from its tip. A leg's parts are DEF-hind1.L to
/// DEF-hind3.L and so on, and the others are DEF-spine1 to 5, DEF-neck1 and on, DEF-head, and DEF-tail1 and on.
[[nodiscard]] Character quadruped(const QuadrupedDef& def);

/// Upright, with spread wings. Its bones are body, breast, head and tail, and with .L and .R: wing1 to 3 and leg1 to 3.
[[nodiscard]] Character bird();

/// Its bones are thorax, head and abdomen, and with .L and .R: feeler1 and 2, wing, and for each of a, b and c: leg_a1,
/// leg_a2, and two claws.
[[nodiscard]] Character insect();

/// Hangs a sheet of cloth from a bone, on `strands` rows of three bones. It is the part of a cone about Y between two
/// angles, where 0 is ahead; `top` and `hem` are each a radius and a height.
void add_drape(Character& body, std::string_view holder, int strands, Point top, Point hem, double from = 0,
               double to = 360);

/// Removes the faces that the bones whose names hold this text move most.
void delete_skin(Character& body, std::string_view text);

}  // namespace testdata
