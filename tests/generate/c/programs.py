"""Builds many generated codecs into one program, under the sanitizers, and runs jobs on it."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path

import jinja2

from tests.support import program
from wirebook.generate.c import templating
from wirebook.generate.c.files import c_files
from wirebook.generate.c.literals import OddNaN, case_initialiser
from wirebook.generate.c.pruning import pruned
from wirebook.generate.c.unit import Unit
from wirebook.runtime.error_codes import ErrorCode
from wirebook.runtime.message import ORIGINS, Unknown

HERE = Path(__file__).parent
STRICT = ["-std=c99", "-Wall", "-Wextra", "-pedantic", "-Werror"]
SANITIZERS = ["-fsanitize=address,undefined", "-fno-sanitize-recover=all"]
CODES = {0: None, **dict(enumerate(ErrorCode, 1)), 101: "no_memory", 102: "buffer_full", 104: "broken_stream"}

_BACK_ENDS_OWN = Path(templating.__file__).parent / "templates"
_TEMPLATES = jinja2.Environment(
    loader=jinja2.FunctionLoader(lambda name: templating.with_prefix((_BACK_ENDS_OWN / name).read_text())),
    trim_blocks=True,
    keep_trailing_newline=True,
    undefined=jinja2.StrictUndefined,
)


def render(path, **values):
    """Fills a template like those of the back end, which it may include."""
    return _TEMPLATES.get_template(str(path.resolve())).render(values)


def cc(*arguments, cwd, compiler=None):
    command = [program(compiler or os.environ.get("CC", "gcc")), *map(str, arguments)]
    result = subprocess.run(command, cwd=cwd, capture_output=True, text=True)
    assert (result.returncode, result.stderr) == (0, ""), result.stderr[:9000]


@dataclass
class Job:
    line: str
    answer: dict | None = None
    """Once the program has run."""


class Protocol:
    """One description in a Program."""

    def __init__(self, number, compiled, jobs):
        self.compiled, self.codec, self._number, self._jobs = compiled, compiled.codec, number, jobs
        self.plan, self.name = compiled.plan, f"p{number}"
        self.plan.transform = None
        for message in self.plan.messages:
            message.examples.clear()
        self.unit = Unit(self.plan, self.name)
        self._origins, self._verbs = set(), set()
        self._values = {origin: ["{0}"] for origin in ORIGINS}

    def kind(self, origin, message):
        """The number in C of a message from Python."""
        if isinstance(message, Unknown):
            return 0
        return [kind.cls for kind in self.codec.side(origin).kinds].index(type(message)) + 1

    def value(self, origin, kind, fields):
        """Compiles a message in, and gives its number. 0 if C cannot spell it."""
        union = self.unit.types.sides[origin]
        try:
            self._values[origin].append(case_initialiser(fields, union, union.cases[kind], self.unit.types))
        except OddNaN:
            return 0
        return len(self._values[origin]) - 1

    def value_of(self, origin, message):
        line = self.codec.to_json(message)
        return self.value(origin, self.kind(origin, message), line.get("fields", line))

    def job(
        self,
        verb,
        origin,
        state=None,
        *,
        data=b"",
        value=0,
        transport="tcp",
        closed=False,
        step=1,
        capacity=0,
    ):
        """The verb is decode, encode, write (to a stream) or stream."""
        self._origins.add(origin)
        self._verbs.add(verb)
        numbers = (state or self.codec.start).numbers
        words = [
            self._number,
            verb[0],
            origin == "server",
            numbers[ORIGINS.index(origin)],
            transport == "serial",
        ]
        words += [
            value,
            closed,
            step,
            capacity,
            len(numbers) - 2,
            *(n % 2**64 for n in numbers[2:]),
            len(data),
        ]
        line = " ".join(str(word + 0 if isinstance(word, bool) else word) for word in words)
        self._jobs.append(job := Job(f"{line} {data.hex()}\n"))
        return job

    def write(self, folder):
        files, unit = c_files(self.name, self.plan), self.unit
        header = files[f"{self.name}.h"]
        same = {
            side: unit.equality.same("found", "*meant", union) for side, union in unit.types.sides.items()
        }
        adapter = render(
            HERE / "adapter.c",
            prefix=self.name,
            unit=unit,
            sides={origin: values for origin, values in self._values.items() if origin in self._origins},
            same=same,
            equality=unit.equality.functions(),
            has_streams=bool(self._verbs & {"stream", "write"}),
            has_transports="_OVER_TCP" in header,
        )
        files[f"{self.name}_adapter.c"] = pruned(adapter.replace("wb_same_", "same_"))
        for name, text in files.items():
            (folder / name).write_text(text, encoding="utf-8")


class Program:
    def __init__(self):
        self._protocols, self._jobs = [], []

    def add(self, compiled):
        self._protocols.append(protocol := Protocol(len(self._protocols), compiled, self._jobs))
        return protocol

    def run(self, folder):
        """Fills in the answer of every job."""
        for protocol in self._protocols:
            protocol.write(folder)
        names = [protocol.name for protocol in self._protocols]
        table = "".join(f"void run_{name}(const struct job *);\n" for name in names)
        functions = ", ".join(f"run_{name}" for name in names)
        table += f"EXPORTED void (*const protocols[])(const struct job *) = {{{functions}}};\n"
        (folder / "table.c").write_text(f'#include "driver.h"\n{table}')
        sources = [HERE / "driver.c", "table.c", *(f"{name}_adapter.c" for name in names)]
        # What no job calls is checked for warnings, but not compiled: that halves the time.
        flags = os.environ.get("CFLAGS", "-fwhole-program -ftoplevel-reorder").split()
        cc(*STRICT, *SANITIZERS, *flags, "-pipe", f"-I{HERE}", *sources, "-lz", "-o", "driver", cwd=folder)
        lines = "".join(job.line for job in self._jobs)
        result = subprocess.run([folder / "driver"], input=lines, capture_output=True, text=True)
        answers = result.stdout.split("\n")[:-1]
        assert result.returncode == 0, (
            f"{self._jobs[len(answers)].line[:300]} in {folder}\n{result.stderr[:3000]}"
        )
        for job, answer in zip(self._jobs, answers, strict=True):
            job.answer = json.loads(answer)
