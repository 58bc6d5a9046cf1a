# report.html in Chromium. The tests lie with the viewer, whose packages `./dev test --full` installs; without them they
# are skipped.
set(viewer ${PROJECT_SOURCE_DIR}/formats/report/viewer)
add_test(NAME interop.browser WORKING_DIRECTORY ${viewer}
    COMMAND sh -c "test -e node_modules/playwright-core && command -v chromium || exit 77; exec npm test --silent")
set_tests_properties(interop.browser PROPERTIES LABELS interop SKIP_RETURN_CODE 77 TIMEOUT 900
    ENVIRONMENT PHYSCOOK_BIN=${CMAKE_RUNTIME_OUTPUT_DIRECTORY})
add_dependencies(interop_tests physcook make_testdata)
