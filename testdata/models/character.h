#pragma once

#include "physcore/math/quat.h"
#include "testdata/models/model.h"

#include <array>
#include <string>
#include <string_view>
#include <vector>

// Rigged characters. Everything is given in the bind pose, in metres and degrees, facing +Z with its left at +X.

namespace testdata {

struct Bone {
    std::string name;

    /// An earlier bone, or -1.
    int parent = -1;
    DVec3 position;
    physcore::DQuat rotation;
};

struct BoneWeight {
    int bone = 0;
    double weight = 0;
};

struct CharacterPart {
    /// Its translation is not used.
    Node node;

    /// For each vertex. With none, the mesh is rigid.
    std::vector<std::array<BoneWeight, 2>> weights;

    /// The bone that a rigid mesh is a child of.
    int bone = -1;
};

/// A bone's move from its place in its parent, along the axes that the model has in the bind pose.
struct BoneKey {
    double seconds = 0;

    /// The axis times the angle.
    DVec3 turn;
    DVec3 shift;
};

struct BoneTrack {
    int bone = 0;
    std::vector<BoneKey> keys;
};

struct Clip {
    std::string name;
    std::vector<BoneTrack> tracks;
};

struct Character {
    std::vector<Bone> bones;

    /// Each skinned part gets a skin of its own, with only the bones that it uses.
    std::vector<CharacterPart> parts;
    std::vector<Clip> clips;

    /// Of the armature's node, which places all the rest. A negative scale mirrors.
    DVec3 position;
    physcore::DQuat rotation;
    DVec3 scale{1, 1, 1};

    /// The length of the unit in which the file holds the bones and meshes. The armature's scale makes up for it.
    double unit = 1;

    /// Whether the nodes are saved at the first keys of the first clip, and not in the bind pose.
    bool saved_in_clip = false;

    /// Throws when there is no such bone.
    [[nodiscard]] int bone(std::string_view name) const;

    /// Returns the new bone. `parent` is empty for none.
    int add_bone(std::string name, std::string_view parent, DVec3 at);

    /// Adds to the first part a rounded limb from a bone to `end`, whose near end blends into the bone `blend`, unless
    /// that is -1. Its depth is its width times `flatness`.
    void add_flesh(int bone, DVec3 end, double radius, int blend, double flatness = 1);
};

[[nodiscard]] std::string to_glb(const Character& character);

struct PersonDef {
    /// Below level: 0 is a T pose.
    double arm_droop = 0;

    bool fingers = false;

    /// A second bone halfway along each upper arm, forearm, thigh and shin.
    bool twist_bones = false;

    /// The feet hang from the root, as in a rig that was exported with its IK.
    bool detached_feet = false;
    bool tail = false;
    bool wings = false;
};

/// 1.75 m tall, with the clips "walk" and "wave". Its bones are root, hips, spine, spine2, chest, neck and head, and
/// with .L and .R: clavicle, upper_arm, forearm, hand, thigh, shin, foot and toe.
[[nodiscard]] Character person(const PersonDef& def = {});

/// A person in an A pose, with a skin for each garment, and a rigid hat.
[[nodiscard]] Character traveller();

/// Four legs and a tail, with the clip "trot". Its bones are hips, spine, chest, neck, head and tail1 to tail3, and
/// with .L and .R: front1 to front3 and hind1 to hind3.
[[nodiscard]] Character dog();

/// A row of bones, segment1 and on, with no limbs and no clips.
[[nodiscard]] Character snake(int segments = 10);

}  // namespace testdata
