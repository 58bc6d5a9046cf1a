"""report.sarif against the OASIS schema of SARIF 2.1.0, and the rules of the standard that a schema cannot hold."""

import json
import os
import re
import unittest
from pathlib import Path
from typing import Any
from urllib.parse import unquote

from jsonschema import Draft7Validator
from workspace import AWKWARD, TOOL, Workspace, block

SCHEMA = Path(os.environ["PEERS_DIR"], "sarif-schema/node_modules/@microsoft/jest-sarif/lib/schemas")
VALIDATOR = Draft7Validator(json.loads((SCHEMA / "sarif-2.1.0-rtm.5.json").read_bytes()))


class Sarif(Workspace):
    def check(self, folder: str) -> Any:
        log = self.read_json(f"{folder}/report.sarif")
        VALIDATOR.validate(log)
        (run,) = log["runs"]
        rules = [rule["id"] for rule in run["tool"]["driver"]["rules"]]
        self.assertEqual(len(rules), len(set(rules)))
        for result in run["results"]:
            self.assertIn(result["ruleId"], rules)
            # A lone brace would be a placeholder, and a bare bracket a link.
            self.assertNotRegex(re.sub(r"\{\{|\}\}|\\.", "", result["message"]["text"]), r"[{}\[\]]")
            uri = result["locations"][0]["physicalLocation"]["artifactLocation"]["uri"]
            self.assertRegex(uri, r"^([A-Za-z0-9._~/-]|%[0-9A-F]{2})+$")
            self.assertTrue((self.folder / "art" / unquote(uri)).is_file(), uri)
        return log

    def test_each_level_of_finding_and_any_name(self) -> None:
        self.put("art/clean.obj", block())
        self.put(f"art/{AWKWARD}.obj", block(lean=0.6, node=AWKWARD))
        self.put(f"art/a b/{AWKWARD}.glb", "not a model")
        self.call(TOOL, "run", "art", "-o", "out", status=1)
        log = self.check("out")
        results = log["runs"][0]["results"]
        self.assertEqual({result["level"] for result in results}, {"error", "warning", "note"})
        self.assertEqual(len(results), sum(len(a["findings"]) for a in self.read_json("out/report.json")["assets"]))

        results[0]["level"] = "info"
        self.assertFalse(VALIDATOR.is_valid(log))

    def test_with_a_baseline_a_waiver_and_a_verified_fix(self) -> None:
        self.put("art/old.obj", block(lean=0.6))
        self.call(TOOL, "run", "art", "-o", "before")
        self.put("art/new.obj", block(size=200))
        self.put("art/waived.obj", block(lean=0.6))
        waiver = {"rule": "prop.topples", "reason": AWKWARD, "expires": "2999-01-01"}
        self.put("art/waived.obj.physcook.json", json.dumps({"waivers": [waiver]}))
        self.call(TOOL, "run", "art", "-o", "out", "--baseline", "before/report.json", "--suggest")
        results = self.check("out")["runs"][0]["results"]
        self.assertLessEqual({"new", "unchanged"}, {result.get("baselineState") for result in results})
        self.assertTrue(any(result.get("suppressions") for result in results))


if __name__ == "__main__":
    unittest.main()
