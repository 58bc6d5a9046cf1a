#include "testdata/models/demo.h"

#include <cstdio>

int main(int count, char** arguments) {
    if (count != 2 || arguments[1][0] == '-') {
        std::fputs("usage: make_testdata DIR\n", stderr);
        return 2;
    }
    const physcore::Result<> written = testdata::write_demo(arguments[1]);
    if (!written) std::fprintf(stderr, "make_testdata: %s\n", written.error().message.c_str());
    return written ? 0 : 1;
}
