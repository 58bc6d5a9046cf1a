// make_rigs FOLDER: writes characters, vehicles and cloth that are awkward for Godot, each kind in its own folder.

#include "testdata/models/character.h"
#include "testdata/models/cloths.h"
#include "testdata/models/figures.h"
#include "testdata/models/vehicles.h"

#include <filesystem>
#include <fstream>

namespace {

using namespace testdata;

/// In centimetres under a mirrored armature, saved in mid-stride, with its feet hung from the root.
Character awkward_person() {
    Character made = person({.arm_droop = 45, .twist_bones = true, .detached_feet = true});
    made.unit = 0.01;
    made.scale = {-1, 1, 1};
    made.saved_in_clip = true;
    made.bones[made.bone("head")].name = "rig:head/\"top\"";
    return made;
}

/// Its cape is to be told by its material, and not by its node.
Character robed_person() {
    Character made = caped_person();
    made.parts.back().node.name = "Outfit";
    made.parts.back().node.material.name = "Robe";
    return made;
}

/// In one mesh, facing +X, and away from the origin.
Model car_in_one_mesh() {
    Mesh mesh = joined(test_car());
    for (DVec3& position : mesh.vertices) position = DVec3{position.z + 7, position.y - 1, 3 - position.x};
    return {{.name = "Car", .mesh = std::move(mesh)}};
}

}  // namespace

int main(int count, char** arguments) {
    if (count != 2) return 2;
    const auto write = [&](const char* name, const std::string& bytes) {
        const std::filesystem::path path = std::filesystem::path(arguments[1]) / name;
        std::filesystem::create_directories(path.parent_path());
        std::ofstream(path, std::ios::binary) << bytes;
    };
    write("characters/awkward.glb", to_glb(awkward_person()));
    write("characters/blocky.glb", to_glb(blocky()));
    write("characters/caped.glb", to_glb(caped_person()));
    write("characters/robed.glb", to_glb(robed_person()));
    write("characters/traveller.glb", to_glb(traveller()));
    write("characters/dog.glb", to_glb(dog()));
    write("vehicles/car.glb", to_glb(test_car()));
    write("vehicles/one_mesh.glb", to_glb(car_in_one_mesh()));
    write("vehicles/motorcycle.glb", to_glb(test_motorcycle()));
    write("vehicles/open_wheeler.glb", to_glb(open_wheeler()));
    write("vehicles/forklift.glb", to_glb(test_forklift()));
    write("vehicles/trailer.glb", to_glb(test_trailer()));
    write("vehicles/semi_trailer.glb", to_glb(test_semi_trailer()));
    write("vehicles/cart.glb", to_glb(test_cart(2)));
    write("cloth/curtains.glb", to_glb(curtains()));
}
