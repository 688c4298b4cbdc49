#!/usr/bin/env python3
"""Checks the counts inside macros that are nested at random, against the program's own.

Usage: nested_macros.py COMPILER FIRST_SEED COUNT

Each macro is used once, so its definition shows the counts of that use. As in an assertion of
googletest, a macro may end in the middle of a statement, and may be named by another's argument.
"""

from __future__ import annotations

import bisect
import json
import random
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

FUNCTION_COUNT = 150
DRIVER = """#include <stdio.h>
#include <stdlib.h>
extern void (*table[])(void);
int p(int probe) { return printf("%d\\n", probe), rand() % 3 == 0; }
int main(void) {
  for (int i = 0; table[i]; i++)
    for (int round = 0; round < 40; round++) table[i]();
}
"""


@dataclass
class Word:
    text: str
    probe: int = 0  # which runs as often as the word


Words = list[Word]


class Program:
    def __init__(self, seed: int) -> None:
        self.random = random.Random(seed)
        self.lines: list[Words] = [[Word("int p(int);")]]
        self.probes = self.macros = 0
        for number in range(FUNCTION_COUNT):
            self.lines.append([Word(f"void f{number}(void) {{"), *self.block(0), Word("}")])
        names = ", ".join(f"f{number}" for number in range(FUNCTION_COUNT))
        self.lines.append([Word(f"void (*table[])(void) = {{{names}, 0}};")])

    def define(self, body: Words, parameters: str = "") -> Word:
        self.macros += 1
        self.lines.append([Word(f"#define M{self.macros}{parameters}"), *body])
        return Word(f"M{self.macros}", body[0].probe)

    def wrap(self, words: Words, chance: float = 0.35) -> Words:
        while self.random.random() < chance:
            last = words[-1]
            if last.text[0] == "M" and self.random.random() < 0.3:
                use = self.define([*words[:-1], Word("last", last.probe)], "(last)")
                words = [use, Word(f"({last.text})")]
            else:
                words = [self.define(words)]
        return words

    def probe(self) -> Words:
        self.probes += 1
        return self.wrap([Word(f"p({self.probes})", self.probes)])

    def condition(self) -> Words:
        return [Word("("), *self.probe(), Word(")")]

    def block(self, depth: int) -> Words:
        words: Words = []
        for _ in range(self.random.randint(1, 3)):
            words += [*self.statement(depth), Word(";")]
        return words

    def statement(self, depth: int) -> Words:
        """Without its semicolon."""
        kinds = ["call", "if", "else", "assertion", "assertion", "do"]
        kind = self.random.choice(kinds if depth < 2 else ["call"])
        if kind == "call":
            return self.probe()
        if kind == "do":
            body = self.block(depth + 1)
            return self.wrap([Word("do {", body[0].probe), *body, Word("} while (0)")])
        condition = self.condition()
        probe = condition[1].probe
        words = [Word("if", probe), *condition]
        if kind == "if":
            return self.wrap([*words, *self.probe()])
        if kind == "else":
            words += [Word("{"), *self.block(depth + 1), Word("} else")]
            return self.wrap([*words, *self.statement(depth + 1)])
        failure = self.probe()
        if self.random.random() < 0.4:
            failure = self.wrap([Word("return (void)", failure[0].probe), *failure], 0.6)
            tail = Word(", (void)")
        else:
            tail = Word("+")
        blocker = self.wrap([Word("switch (0) case 0: default:", probe)], 0.6)
        words = self.wrap([*blocker, *words, Word("; else"), *self.wrap(failure)], 0.7)
        if self.random.random() < 0.6:
            return words
        # Only the text tells such a message from the arguments of a macro, and `cov` reads none.
        message, *rest = self.probe()
        return self.wrap([*words, tail, Word(message.text), *rest])


def run(*command: object) -> str:
    words = [str(word) for word in command]
    return subprocess.run(words, check=True, stdout=subprocess.PIPE, text=True).stdout


def check(compiler: str, seed: int) -> int:
    program = Program(seed)
    rows = [" ".join(word.text for word in line) for line in program.lines]
    Path("main.c").write_text("\n".join(rows) + "\n")
    Path("driver.c").write_text(DRIVER)
    Path("default.profraw").unlink(missing_ok=True)
    run(compiler, "-w", "-fPIE", "-fprofile-instr-generate", "-fcoverage-mapping", "-c", "main.c")
    runtime = run("proftally", "flags", "--link", f"--cc={compiler}").split()
    run("clang-22", "main.o", "driver.c", *runtime, "-o", "app")
    truth = Counter(map(int, run("./app").split()))

    export = run("proftally", "cov", "export", "app", "-instr-profile=default.profraw",
                 "-skip-expansions", "-skip-functions")
    segments = json.loads(export)["data"][0]["files"][0]["segments"]
    starts = [(line, column) for line, column, *_ in segments]
    faults = checked = 0
    for number, line in enumerate(program.lines, 1):
        column = 1
        for word in line:
            _, _, shown, has_count, *_ = segments[bisect.bisect(starts, (number, column)) - 1]
            checked += bool(word.probe and has_count)
            if word.probe and has_count and shown != truth[word.probe]:
                print(f"{seed}/main.c:{number}:{column}: {word.text} shown {shown}, "
                      f"but ran {truth[word.probe]} times")
                faults += 1
            column += len(word.text) + 1
    assert checked > 1000
    return faults


if __name__ == "__main__":
    first = int(sys.argv[2])
    sys.exit(any(check(sys.argv[1], seed) for seed in range(first, first + int(sys.argv[3]))))
