"""Checks report.json against what LIBOMPTARGET_INFO wrote in the same run."""

import json
import re
import sys

log = open(sys.argv[1]).read()
report = json.load(open("report.json"))
ROW = re.compile(r"info: (0x\w+) (0x\w+) (\d+) +(\w+) +(\d+) +(.*) at (.*):(\d+):(\d+)")

assert len(report["devices"]) == 2
for device in report["devices"]:
    lines = log.split("final tables")[1].splitlines()
    text = "\n".join(line for line in lines if f"device {device['device']} info" in line)
    theirs = {row[0]: row for row in ROW.findall(text)}
    ours = {mapping["host_address"]: mapping for mapping in device["mappings"]}
    assert len(theirs) > 2 and sorted(theirs) == sorted(ours), (theirs, ours)
    for host, (_, address, size, dynamic, hold, name, file, line, column) in theirs.items():
        mapping = ours[host]
        expected = {
            "size": int(size),
            "dynamic_references": "infinite" if dynamic == "INF" else int(dynamic),
            "hold_references": int(hold),
        }
        if mapping["device_address"] or not device["inferred"]:
            expected["device_address"] = address
        if name != "unknown":
            expected["name"] = name
        if file != "unknown":
            expected.update(file=file, line=int(line), column=int(column))
        assert expected.items() <= mapping.items(), (expected, mapping)

# The setting of pointers is not inferred. Nothing else here is as small.
smallest = 9 if report["devices"][0]["inferred"] else 0
for key, words in (("to", "host to device"), ("from", "device to host")):
    sizes = [int(size) for size in re.findall(f"Copying data from {words}.*Size=(\\d+)", log)]
    expected = sum(size for size in sizes if size >= smallest)
    found = sum(
        variable[f"bytes_{key}_device"]
        for variable in report["variables"]
        if variable[f"bytes_{key}_device"] >= smallest * variable[f"transfers_{key}_device"]
    )
    assert found == expected, (key, found, expected)
