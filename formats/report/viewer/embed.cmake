# Turns the bundles in the working folder into bundle.cpp. The licence of three.js goes into every page with its code.

file(READ script.js script)
file(READ style.css style)
file(READ node_modules/three/LICENSE licence)
file(WRITE bundle.cpp "#include <string_view>
namespace formats {
using namespace std::string_view_literals;
std::string_view viewer_script() { return R\"bundle(/*! This script includes three.js.\n\n${licence}*/\n${script})bundle\"sv; }
std::string_view viewer_style() { return R\"bundle(${style})bundle\"sv; }
}
")
