"""Usage: check_rows.py LCOV COBERTURA TOTALS. Restates the checks that genhtml 2.5 makes."""

import collections
import json
import sys
import xml.etree.ElementTree as tree


def check_record(text, sums):
    rows = collections.defaultdict(list)
    for row in text.split():
        kind, _, fields = row.partition(":")
        rows[kind].append(fields.split(","))
    lines = {int(line): int(count) for line, count in rows["DA"]}
    counts = {name: int(count) for count, name in rows["FNDA"]}
    assert len(counts) == len(rows["FN"]), "names are unique"
    by_start = collections.defaultdict(list)
    for first, last, name in rows["FN"]:
        by_start[int(first)].append((int(last), counts[name]))
    for first, aliases in by_start.items():
        (last,) = {last for last, _ in aliases}
        assert first in lines, f"the function at {first} starts on a line of code"
        has_hit = any(count for line, count in lines.items() if first <= line <= last)
        assert has_hit == any(count for _, count in aliases), f"the function at {first}"
    outcomes = collections.defaultdict(list)
    for line, _, _, taken in rows["BRDA"]:
        outcomes[int(line)].append(taken not in ("-", "0"))
    for line, taken in outcomes.items():
        assert any(taken) == bool(lines[line]), f"the branches of line {line}"
    found = {
        "lines": ("L", lines.values()),
        "functions": ("FN", counts.values()),
        "branches": ("BR", sum(outcomes.values(), [])),
        "mcdc": ("MC", [int(row[3]) for row in rows["MCDC"] if len(row) > 1]),
    }
    for metric, (kind, values) in found.items():
        ratio = len(values), sum(map(bool, values))
        assert ratio == tuple(int(rows.get(kind + end, [[0]])[0][0]) for end in "FH"), metric
        sums[metric, "count"] += ratio[0]
        sums[metric, "covered"] += ratio[1]


sums = collections.Counter()
for record in open(sys.argv[1]).read().split("end_of_record")[:-1]:
    check_record(record, sums)
totals = json.load(open(sys.argv[3]))
for (metric, key), value in sums.items():
    assert value == totals[metric][key] * (2 if metric == "mcdc" else 1), (metric, key)

for file in tree.parse(sys.argv[2]).iter("class"):
    lines = {line.get("number"): line.attrib for line in file.find("lines")}
    for method in file.iter("method"):
        own = list(method.iter("line"))
        for line in own:
            assert lines.pop(line.get("number")) == line.attrib
        hit = sum(line.get("hits") != "0" for line in own)
        assert not own or abs(float(method.get("line-rate")) - hit / len(own)) < 1e-3
