#pragma once

#include "tests/support/folders.h"

#include <sstream>
#include <string>

namespace tests {

/// A settings file that gives the corpus's assets the scales of its scales.tsv, and nothing else.
inline std::string life_size_settings() {
    std::istringstream table(read_text(shared_path("corpus/scales.tsv")));
    std::string blocks;
    std::string rest;
    std::getline(table, rest);
    for (std::string path, scale; table >> path >> scale >> rest;) {
        blocks += (blocks.empty() ? "\"" : ", \"") + path.substr(path.rfind('/') + 1) + R"(": {"import.scale": )" +
                  scale + "}";
    }
    return R"({"assets": {)" + blocks + "}}";
}

}  // namespace tests
