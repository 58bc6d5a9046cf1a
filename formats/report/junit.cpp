#include "formats/report/documents.h"
#include "formats/text/encoding.h"

#include <pugixml.hpp>

#include <sstream>

namespace formats {
namespace {

struct Counts {
    int tests = 0;
    int failures = 0;
    int errors = 0;
    int skipped = 0;

    void write(pugi::xml_node node) const {
        node.append_attribute("tests") = tests;
        node.append_attribute("failures") = failures;
        node.append_attribute("errors") = errors;
        node.append_attribute("skipped") = skipped;
    }
};

void add_case(pugi::xml_node suite, const AssetReport& asset, const Check& check, Status fail_on, Counts& counts) {
    pugi::xml_node test = suite.append_child("testcase");
    test.append_attribute("classname") = printable(asset.source).c_str();
    test.append_attribute("name") = printable(check.id).c_str();
    ++counts.tests;
    if (check.status == Status::kSkipped) {
        ++counts.skipped;
        test.append_child("skipped").append_attribute("message") = printable(check.reason).c_str();
        return;
    }
    std::string details;
    const Finding* worst = nullptr;
    for (const Finding& finding : asset.findings) {
        if (finding.check != check.id) continue;
        if (worst == nullptr) worst = &finding;
        details += printable(std::string(to_string(finding.severity)) + " " + finding.rule + ": " + finding.message +
                             " Fix: " + finding.fix) +
                   "\n";
    }
    if (check.status < fail_on) {
        if (!details.empty()) test.append_child("system-out").text() = details.c_str();
        return;
    }
    const bool uncooked = asset.status() == Status::kError;
    ++(uncooked ? counts.errors : counts.failures);
    pugi::xml_node fault = test.append_child(uncooked ? "error" : "failure");
    if (worst != nullptr) {
        fault.append_attribute("type") = printable(worst->rule).c_str();
        fault.append_attribute("message") = printable(worst->message).c_str();
    }
    fault.text() = details.c_str();
}

}  // namespace

std::string write_junit(const Report& report, Status fail_on) {
    pugi::xml_document document;
    pugi::xml_node suites = document.append_child("testsuites");
    suites.append_attribute("name") = "physcook";
    Counts all;
    for (const AssetReport& asset : report.assets) {
        pugi::xml_node suite = suites.append_child("testsuite");
        suite.append_attribute("name") = printable(asset.source).c_str();
        Counts own;
        for (const Check& check : asset.checks) add_case(suite, asset, check, fail_on, own);
        own.write(suite);
        all = {all.tests + own.tests, all.failures + own.failures, all.errors + own.errors, all.skipped + own.skipped};
    }
    all.write(suites);
    std::ostringstream text;
    document.save(text, "  ");
    return text.str();
}

}  // namespace formats
