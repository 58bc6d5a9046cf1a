#include "formats/export/writers.h"

#include <algorithm>
#include <array>

namespace formats {
namespace {

using namespace exporting;

constexpr std::array kTargets{
    ExportTarget{"obj", ".collision.obj", "the shapes alone as meshes, to look at", false, write_obj},
};

}  // namespace

std::span<const ExportTarget> export_targets() { return kTargets; }

const ExportTarget* find_export_target(std::string_view name) {
    const auto found = std::ranges::find(kTargets, name, &ExportTarget::name);
    return found == kTargets.end() ? nullptr : &*found;
}

}  // namespace formats
