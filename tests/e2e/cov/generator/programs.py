"""Writes a random C or C++ program twice: as it is measured, and as a twin that records what ran.

The twin has the same lines with probes added. Both ask `c(N)` for every condition, which gives the
same answers to each, so the measured program's text is just what a user might write.
"""

from __future__ import annotations

import random
import re
from dataclasses import dataclass, field, replace

# Each is defined in an own header as OWN_NAME, and in a system header as SYS_NAME. Each of those
# can also be reached through a macro of either header that is nothing but its use.
MACROS = {
    "CALL(i)": "work(i)",
    "CELL(i)": "(*cell())",
    "TEST(i)": "c(i)",
    "PARENTHESISED(i)": "(c(i))",
    "EITHER(i, j)": "(c(i) || c(j))",
    "PICK(i)": "(c(i) ? 1 : 2)",
    "CHECK(i)": "do { if (i) work(0); else work(1); } while (0)",
    "BAIL(i)": "do { if (c(i)) return 1; } while (0)",
    "EXPECT(i)": "switch (0) case 0: default: if (c(i)) ; else OWN_SINK(i)",
    "SINK(i)": "*cell()",
    "RETURN_IF(i)": "if (c(i)) return 1",
    "SPIN(i)": "do { while (c(i)) work(0); } while (0)",
    "RETURN(i)": "return i",
    "STOP(i)": "stop()",
    "IF(i)": "if (c(i))",
    "WHILE(i)": "while (c(i))",
    "FOR(i)": "for (work(0); c(i); work(1))",
    "IS(i)": "c(i)",
    "BOTH(i, j)": "(c(i) && c(j))",
    "CASE(i)": "case i:",
    "ROW(i)": "case i: return i",
}
PREFIXES = ("OWN_", "SYS_") * 3 + ("OWN_OWN_", "OWN_SYS_", "SYS_OWN_", "SYS_SYS_")

Choices = tuple[tuple[str, int], ...]  # macros, and how many conditions each has
IN_CONDITIONS = (("TEST", 1), ("PARENTHESISED", 1), ("EITHER", 2))
IN_ARGUMENTS = (("IS", 1), ("BOTH", 2))  # the mapping lacks such uses, so these are not counted

# The twin also counts the uses of these, by the line of their definition.
COUNTED_MACROS = dict(enumerate(list(MACROS)[:9], 1))


def header(kind: str, with_probes: bool = False) -> str:
    rows = []
    for number, (name, body) in enumerate(MACROS.items(), 1):
        if with_probes and number in COUNTED_MACROS:
            probe = f"hit(-{number})"
            if body.startswith("switch"):
                body = body.replace("(0)", f"({probe})", 1)
            elif body.startswith("do"):
                body = body.replace("{", f"{{ {probe};", 1)
            else:
                body = f"(*({probe}, cell()))" if "cell" in body else f"({probe}, {body})"
        rows.append(f"#define {kind}_{name} {body}\n")
    for inner in ("OWN", "SYS"):
        rows += [f"#define {kind}_{inner}_{name} {inner}_{name}\n" for name in MACROS]
    return "".join(rows)


@dataclass
class Branch:
    """A condition, or with `case`, a label of a switch."""

    number: int
    negated: bool = False
    case: int | None = None
    macro: str = ""  # the prefix of the macro that it is in
    is_argument: bool = False  # of that macro, and in no other


@dataclass
class Line:
    """In `text`, @ stands before a statement and $ before an expression that the twin counts.

    After a ~ comes the twin's text, if that differs otherwise.
    """

    text: str = ""
    kind: str = "code"
    branches: list[Branch] = field(default_factory=list)
    macros: list[str] = field(default_factory=list)
    function: int = 0
    is_in_first_only: bool = False  # of a template's instantiations


@dataclass(frozen=True)
class Scope:
    depth: int = 0
    can_break: bool = False
    can_continue: bool = False
    can_throw: bool = False


class Program:
    def __init__(self, seed: int, is_cxx: bool, function_count: int, version: int) -> None:
        self.random = random.Random(seed)
        self.is_cxx = is_cxx
        self.version = version  # of clang
        self.lines: list[Line] = []
        self.line = Line()
        self.numbers = 0
        self.decisions: list[list[Branch]] = []
        self.labels: list[int] = []  # that a goto has named, and that are still to come
        self.function = 0
        self.is_template = False
        self.calls: list[str] = []
        self.put_line('#include "prelude.h"', "blank")
        for self.function in range(function_count):
            self.put_function()
        self.put_line(f"int (*NAME(table)[])(void) = {{{', '.join(self.calls)}, 0}};", "blank")

    def chance(self, probability: float) -> bool:
        return self.random.random() < probability

    def number(self) -> int:
        self.numbers += 1
        return self.numbers

    def put(self, text: str, kind: str = "") -> None:
        self.line.text += text
        self.line.kind = kind or self.line.kind

    def put_line(self, text: str = "", kind: str = "") -> None:
        self.put(text, kind)
        self.line.function = self.function
        self.lines.append(self.line)
        self.line = Line()

    def branch(self, macro: str = "", negated: bool = False) -> int:
        self.line.branches.append(Branch(self.number(), negated, macro=macro))
        return self.numbers

    def macro(self, name: str, conditions: int = 0, argument: object = 0) -> str:
        # Before clang 19, a region that starts in a system macro is left out of the mapping.
        prefixes = [prefix for prefix in PREFIXES if self.version >= 19 or "SYS" not in prefix]
        # No gap follows a head that is a macro, so nothing corrects a #define behind a system one.
        if re.search(r"(IF|WHILE|FOR)\(\d+\)$", self.line.text or self.lines[-1].text):
            prefixes = [prefix for prefix in prefixes if prefix != "SYS_OWN_"]
        prefix = self.random.choice(prefixes)
        self.line.macros.append(prefix + name)
        arguments = [self.branch(prefix) for _ in range(conditions)] or [argument]
        return f"{prefix}{name}({', '.join(map(str, arguments))})"

    def operand(self, depth: int, macros: Choices) -> str:
        if depth < 2 and self.chance(0.3):
            operator = self.random.choice(("&&", "||"))
            text = f" {operator} ".join(self.operand(depth + 1, macros) for _ in range(2))
            return f"({text})" if depth else text
        if self.chance(0.3):
            return self.macro(*self.random.choice(macros))
        negated = self.chance(0.2)
        return f"{'!' * negated}c({self.branch(negated=negated)})"

    def condition(self, macros: Choices = IN_CONDITIONS) -> str:
        first = len(self.line.branches)
        text = self.operand(0, macros)
        if len(self.line.branches) > first + 1:
            self.decisions.append(self.line.branches[first:])
        return text

    def check(self) -> str:
        first = len(self.line.branches)
        text = self.macro("CHECK", argument=self.condition(IN_ARGUMENTS))
        prefix = self.line.macros[-1].removesuffix("CHECK")
        for branch in self.line.branches[first:]:
            branch.is_argument = not branch.macro
            branch.macro = prefix + branch.macro
        return text

    def exit_statement(self, scope: Scope) -> str:
        choices = ["return", "RETURN", "stop", "STOP"]
        choices += ["break"] * 3 * scope.can_break + ["continue"] * 3 * scope.can_continue
        choices += ["goto"] + ["throw 1"] * 3 * scope.can_throw
        choice = self.random.choice(choices)
        if choice == "goto":
            self.labels.append(self.number())
            return f"goto label{self.numbers}"
        if choice.isupper():
            return self.macro(choice)
        return {"return": "return 0", "stop": "stop()"}.get(choice, choice)

    def simple_statement(self) -> str:
        return self.random.choice(
            (
                lambda: "work(0)",
                lambda: "work(1)",
                lambda: self.macro("CALL"),
                lambda: f"{self.macro('CELL')} = 1",
                lambda: f"*cell() = {self.macro('PICK', 1)}",
                lambda: f"*cell() = {self.condition()} ? 1 : 2",
                self.check,
                lambda: f"{self.macro('EXPECT', 1)} = 1",
                lambda: self.macro("BAIL", 1),
                lambda: self.macro("SPIN", 1),
            )
        )()

    def put_statements(self, scope: Scope, may_exit: bool = True) -> None:
        for _ in range(self.random.randint(1, 3)):
            if self.chance(0.1) and not self.line.text:
                self.put_line(self.random.choice(("", "// a comment")), "blank")
            self.put_statement(scope)
        if may_exit and self.chance(0.3):
            self.put_line(f"@{self.exit_statement(scope)};")

    def put_block(self, scope: Scope, kind: str = "") -> None:
        """Leaves the line of the closing brace open."""
        if self.line.text and self.chance(0.2):
            self.put_line()
        self.put_line(" {@;", kind)
        self.put_statements(replace(scope, depth=scope.depth + 1))
        self.put("@;}", "brace")

    def put_body(self, scope: Scope) -> None:
        """Leaves the last line open."""
        if self.chance(0.6):
            self.put_block(scope)
            return
        if self.chance(0.7):
            self.put_line()
        text = self.exit_statement(scope) if self.chance(0.5) else self.simple_statement()
        self.put(f" @{text};")

    def put_if(self, scope: Scope) -> None:
        self.put(f"@{self.macro('IF', 1)}" if self.chance(0.15) else f"@if ({self.condition()})")
        self.put_body(scope)
        if self.chance(0.4):
            if self.line.kind != "brace" or self.chance(0.3):
                self.put_line()
                self.put("", "else")
            self.put(" else ")
            if self.chance(0.3):
                self.put_if(scope)
                return
            self.put_body(scope)
        self.put_line()

    def put_loop(self, scope: Scope) -> None:
        inner = replace(scope, can_break=True, can_continue=True)
        form = self.random.choice(("while", "for", "do", "WHILE", "FOR") + ("range",) * self.is_cxx)
        if form == "do":
            self.put("@do")
            self.put_block(inner)
            self.put_line(f" while (${self.condition()});")
            return
        if form == "range":
            self.put("@for (int item : items)", "range")
        elif form.isupper():
            self.put(f"@{self.macro(form, 1)}")
        elif form == "while":
            self.put(f"@while (${self.condition()})")
        else:
            self.put(f"@for (work(0); ${self.condition()}; work(1))")
        self.put_body(inner)
        self.put_line()

    def put_switch(self, scope: Scope) -> None:
        number = self.number()
        self.put_line(f"@switch (choose({number})) {{", "switch")
        inner = replace(scope, depth=scope.depth + 1, can_break=True)
        for case in range(self.random.randint(1, 4)):
            form = self.random.choice(("case", "case", "CASE", "ROW"))
            label = f"case {case}:" if form == "case" else self.macro(form, argument=case)
            prefix = "" if form == "case" else self.line.macros[-1].removesuffix(form)
            self.line.branches.append(Branch(number, case=case, macro=prefix))
            if form == "ROW":
                self.put_line(f"{label};~case {case}: @return {case};")
                continue
            self.put(f"{label} @;")
            if self.chance(0.7):
                self.put_line()
            self.put_statements(inner)
            if self.chance(0.6):
                self.put_line("@break;")
        if self.chance(0.5):
            self.put_line("default: @;", "default")
            self.put_statements(inner)
        self.put_line("@;}", "brace")

    def put_try(self, scope: Scope) -> None:
        """It starts with a call: clang never counts the way out of a `try` that cannot throw."""
        self.put_line("@try {")
        self.put_line("@work(0);")
        self.put_statements(replace(scope, depth=scope.depth + 1, can_throw=True))
        self.put("@;} catch (int)", "brace")
        self.put_block(scope, "brace")
        self.put_line()

    def put_lambda(self, scope: Scope) -> None:
        """What it calls must return, since the compiler cannot know that it does not."""
        self.put_line("@*cell() = [&] {")
        self.put_line(f"@if ({self.condition()})")
        self.put_line("@return 1;")
        self.put_line("@return 2;")
        self.put_line("}();", "brace")

    def put_constant_if(self, scope: Scope) -> None:
        """Clang does not count an exit from it, so there is none."""
        self.put_line("@if constexpr (N == 1) {@;", "constexpr")
        self.put_line(f"@if ({self.condition()})")
        self.put_line(f"@{self.macro('CALL')};")
        self.put_line(f"@{self.check()};")
        for line in self.lines[-3:]:
            line.is_in_first_only = True
        self.put_line("@;}", "brace")

    def put_long_condition(self, scope: Scope) -> None:
        first = self.branch()
        self.decisions.append([self.line.branches[-1]])
        self.put_line(f"@if (c({first}) {self.random.choice(('&&', '||'))}")
        second = self.operand(2, IN_CONDITIONS)
        self.decisions[-1] += self.line.branches
        # Before clang 22 no gap leads to it, so the line begins with the first operand's count.
        self.put_line(f"{second}) {{~(${second})) {{@;", "code" if self.version >= 22 else "else")
        self.put_statements(replace(scope, depth=scope.depth + 1))
        self.put("@;}", "brace")
        self.put_line()

    def put_long_choice(self, scope: Scope) -> None:
        self.put_line(f"@*cell() = {self.condition()} ?")
        value = self.macro("CALL") if self.chance(0.5) else "work(0)"
        self.put_line(f"{value} :~(${value}) :")
        self.put_line("work(1);~($work(1));", "else")

    def put_disabled_code(self, scope: Scope) -> None:
        for text in ("#if 0", "return 3;", "#endif"):
            self.put_line(text, "blank")
        self.put_line("@work(0);")

    def put_statement(self, scope: Scope) -> None:
        if scope.depth < 3 and self.chance(0.5):
            choices = [self.put_if] * 4 + [self.put_loop] * 3 + [self.put_switch]
            choices += [self.put_long_condition, self.put_long_choice]
            choices += [self.put_disabled_code] * (not self.line.text)
            choices += [self.put_try, self.put_lambda] * self.is_cxx
            choices += [self.put_constant_if] * 2 * (self.is_template and self.version >= 21)
            self.random.choice(choices)(scope)
        elif self.chance(0.08):
            self.put_line(f"@{self.macro('RETURN_IF', 1)};")
        else:
            self.put_line(f"@{self.simple_statement()};")
        if scope.depth == 0 and self.labels:
            self.put_labels()

    def put_labels(self) -> None:
        self.put_line(f"@{self.simple_statement()};")
        while self.labels:
            self.put_line(f"label{self.labels.pop()}: @;")
        self.put_line("@work(0);")

    def put_function(self) -> None:
        name = f"f{self.function}"
        self.is_template = self.is_cxx and self.chance(0.3)
        if self.is_template:
            self.calls += [f"{name}<1>", f"{name}<2>"]
        elif self.chance(0.9):
            self.calls.append(name)
        start = "template <int N> static" if self.is_template else "KEEP static"
        self.put_line(f"{start} int {name}(void) {{@;")
        self.put_statements(Scope(), may_exit=False)
        self.put_line("@return 0;")
        self.put_line("@;}", "brace")
        self.put_line("", "blank")

    def calls_of(self, line: Line) -> list[str]:
        """The instantiations that have the line."""
        name = f"f{line.function}"
        calls = [call for call in self.calls if call.partition("<")[0] == name] or [name]
        return calls[:1] if line.is_in_first_only else calls

    def measured_text(self) -> str:
        texts = (line.text.partition("~")[0] for line in self.lines)
        return "".join(t.replace("@;", "").replace("@", "").replace("$", "") + "\n" for t in texts)

    def twin_text(self) -> str:
        """A probe's number is that of its line, times 1000, plus its place on the line."""
        rows = ["#define TWIN\n"]
        for number, line in enumerate(self.lines, 1):
            for place, letter in enumerate(line.text.rpartition("~")[2]):
                probe = f"hit({number * 1000 + place})"
                probes = {"@": f"if ({probe}) {{}} else ", "$": f"{probe}, "}
                rows.append(probes.get(letter, letter))
            rows.append("\n")
        return "".join(rows)
