"""Traces span calls, and feeds the instructions that ran to llvm-mca.

A trace, unlike a reading of the assembly, shows which branches are the common ones and covers calls of several loops.
"""

import re
import subprocess
import sys
import tempfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

# An instruction is hot if it runs more often than once a row of softmax.
MIN_HOT_EXECUTIONS = 16


@dataclass(frozen=True)
class Architecture:
    triple: str
    compiler: str
    call: str
    # A vector register stored at a fixed offset in the stack frame.
    spill: str


X86_64 = Architecture("x86_64-linux-gnu", "g++", r"call", r"v?mov\w+\s+%[xyz]mm\d+, [-\w]*\(%r[sb]p\)")
AARCH64 = Architecture("aarch64-linux-gnu", "aarch64-conda-linux-gnu-g++", r"blr?\s", r"st(u?r|p)\s+q\d+.*\[(sp|x29)")
CORES = [
    (X86_64, "avx512", "icelake-server"),
    (X86_64, "avx512", "znver4"),
    (X86_64, "avx2", "znver3"),
    (AARCH64, "neon", "neoverse-n1"),
    (AARCH64, "neon", "neoverse-v2"),
]


@dataclass(frozen=True)
class Call:
    name: str
    elements: int
    hot_instructions: list[str]

    def count(self, pattern: str) -> int:
        return sum(1 for instruction in self.hot_instructions if re.match(pattern, instruction))


def run_command(*command: str | Path, text: str | None = None) -> str:
    return subprocess.run(command, input=text, stdout=subprocess.PIPE, text=True, check=True).stdout


def build(architecture: Architecture, build_directory: Path) -> Path:
    program = build_directory / architecture.triple
    if not program.exists():
        flags = ["-std=c++20", "-O2", "-static", "-I", "include"]
        run_command(architecture.compiler, *flags, "tools/hot-loops/traced.cpp", "-o", program)
    return program


def run(architecture: Architecture, isa: str, program: Path) -> tuple[str, list[str]]:
    """The program's output, and the address of each instruction that it ran."""
    if architecture is X86_64:
        native = isa.replace("512", "512vl") in Path("/proc/cpuinfo").read_text().split()
        printed = run_command(program, isa) if native else run_command("tools/emulate/avx512", program, isa)
        return printed, re.findall(r"^at (\w+)", printed, re.MULTILINE)
    log = program.with_suffix(".log")
    printed = run_command("qemu-aarch64", "-singlestep", "-d", "exec,nochain", "-D", log, program, isa)
    return printed, re.findall(r"\[\w+/0*(\w+)/", log.read_text())


def trace(architecture: Architecture, isa: str, program: Path) -> list[Call]:
    listing = run_command("llvm-objdump-22", "--disassemble", "--no-show-raw-insn", program)
    instructions = dict(re.findall(r"^ +(\w+):\s+(.*)", listing, re.MULTILINE))
    [boundary] = re.findall(r"^0*(\w+) <boundary>:", listing, re.MULTILINE)
    printed, addresses = run(architecture, isa, program)
    marks = [index for index, address in enumerate(addresses) if address == boundary]
    names = re.findall(r"^call (\d+) (.*)", printed, re.MULTILINE)

    calls = []
    for (elements, name), begin, end in zip(names, marks[::2], marks[1::2], strict=True):
        runs = Counter(addresses[begin:end])
        hot = [instructions[address] for address in addresses[begin:end] if runs[address] >= MIN_HOT_EXECUTIONS]
        calls.append(Call(name, int(elements), hot))
    return calls


def estimate_cycles(architecture: Architecture, core: str, call: Call) -> int:
    # llvm-mca follows no branch, but requires each target to be a label.
    assembly = "\n".join(re.sub(r"(# )?0x[0-9a-f]+ <.*", r"\1label", line) for line in call.hot_instructions)
    views = ["--all-views=false", "--summary-view"]
    report = run_command(
        "llvm-mca-22", f"-mtriple={architecture.triple}", f"-mcpu={core}", "-iterations=1", *views, text=assembly
    )
    [total] = re.findall(r"Total Cycles: +(\d+)", report)
    return int(total)


def main() -> int:
    with tempfile.TemporaryDirectory() as build_directory:
        back_ends = dict.fromkeys((architecture, isa) for architecture, isa, _ in CORES)
        traces = {
            isa: trace(architecture, isa, build(architecture, Path(build_directory))) for architecture, isa in back_ends
        }

    print("Estimated cycles per element, and in brackets the fraction of hot instructions that spill a register.\n")
    print("| Call |", " | ".join(f"{core}, {isa}" for _, isa, core in CORES), "|")
    print("|---|" + "---:|" * len(CORES))
    callers = set()
    for calls in zip(*(traces[isa] for _, isa, _ in CORES), strict=True):
        cells = []
        for (architecture, isa, core), call in zip(CORES, calls, strict=True):
            spills = call.count(architecture.spill) / len(call.hot_instructions)
            cells.append(
                f"{estimate_cycles(architecture, core, call) / call.elements:.2f}"
                + (f" ({spills:.0%})" if spills else "")
            )
            if call.count(architecture.call):
                callers.add(f"{call.name} on {isa}")
        print(f"| {calls[0].name} |", " | ".join(cells), "|")

    if callers:
        print("\nThese make a call in a hot loop:", ", ".join(sorted(callers)))
    return 1 if callers else 0


if __name__ == "__main__":
    sys.exit(main())
