#include "testdata/models/vase.h"

namespace testdata {

Model vase() {
    const std::vector<Point> profile{{0, 0},       {0.09, 0},   {0.14, 0.1},   {0.17, 0.22}, {0.15, 0.33},
                                     {0.08, 0.42}, {0.11, 0.5}, {0.09, 0.5},   {0.06, 0.42}, {0.13, 0.32},
                                     {0.15, 0.22}, {0.12, 0.1}, {0.08, 0.025}, {0, 0.025}};
    return {{"Vase", lathe(profile, 20), {"glaze", {0.05, 0.22, 0.45}}}};
}

}  // namespace testdata
