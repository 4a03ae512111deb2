"""Tests bench.py on a kit of stand-in programs, whose times are known."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path
from xml.etree import ElementTree

TARGETS = """# a comment
lanes\tquick\t1.5\tCUB\t3\tlatency\tquick work
lanes\tslow\t0.9\t.\t1.2\t.\t-
compile\tcompile_one\t8\t.\t30\t.\t-
sweep\tswept\t-\t.\t-\t.\t-
"""
COOP = """quick|latency|clang|coop|10
quick|latency|nvcc|coop|20
quick|only call|nvcc|coop|100
slow|wide|clang|coop|100"""
PEERS = """# CUB 9.9
quick|latency|any|CUB raking|40
quick|latency|any|CUB default|50
quick|latency|any|by hand|15
quick|only call|any|CUB default|10
slow|wide|any|CUB|80
slow|wide|nvcc|another compiler's|1"""


class BenchTest(unittest.TestCase):
    def setUp(self) -> None:
        self.folder = Path(tempfile.mkdtemp(prefix="a kit's "))
        self.addCleanup(shutil.rmtree, self.folder)
        self.program("kit/device", "Some GPU")
        self.program("kit/coop/lanes_clang", COOP)
        self.program("kit/peers/lanes", PEERS)
        self.program("kit/coop/compile", "compile_one|one|NVRTC|coop|1100\ncompile_one|one|NVRTC|CUB|9900")
        self.program("kit/coop/sweep", "swept|odd|any|coop|4\nswept|odd|any|plain|1")
        shutil.copy(Path(__file__).resolve().parent.parent / "bench.py", self.folder / "kit")
        self.write("kit/targets.tsv", TARGETS)
        self.write("kit/notes.txt", "something is missing\n")

    def write(self, name: str, text: str) -> None:
        (self.folder / name).parent.mkdir(parents=True, exist_ok=True)
        (self.folder / name).write_text(text, "utf-8")

    def read(self, name: str) -> str:
        return (self.folder / name).read_text("utf-8").replace("\t", "|")

    def program(self, name: str, output: str, last: str = "") -> None:
        self.write(name, "#!/bin/sh\ncat <<'END'\n" + output.replace("|", "\t") + f"\nEND\n{last}\n")
        (self.folder / name).chmod(0o755)

    def bench(self, *words: str, status: int = 0) -> str:
        command = [sys.executable, "kit/bench.py", *words]
        done = subprocess.run(command, cwd=self.folder, capture_output=True, encoding="utf-8")
        self.assertEqual(done.returncode, status, done.stderr)
        return done.stdout + done.stderr

    def test_each_case_meets_the_fastest_peer_that_counts(self) -> None:
        said = self.bench("run", "lanes")
        expected = [
            "quick|latency, clang|10.00|CUB raking|40.00|4.000",
            "quick.beside|latency, clang|10.00|by hand|15.00|1.500",
            "quick|latency, nvcc|20.00|CUB raking|40.00|2.000",
            "quick.beside|latency, nvcc|20.00|by hand|15.00|0.750",
            "quick.beside|only call, nvcc|100.00|CUB default|10.00|0.100",
            "slow|wide, clang|100.00|CUB|80.00|0.800",
        ]
        self.assertEqual(self.read("bench.tsv").splitlines(), expected)
        self.assertRegex(said, r"quick +2.000 +1.5 +3 +must +latency, nvcc")
        self.assertRegex(said, r"slow +0.800 +0.9 +1.2 +neither")
        self.assertIn("Some GPU\nsomething is missing\nCUB 9.9\n", said)

    def test_selection(self) -> None:
        self.assertNotIn("swept", self.bench("run"))
        self.assertRegex(self.bench("run", "sweep"), r"swept +0.250")
        self.program("kit/coop/lanes_clang", "", 'echo "# asked for $*"')
        self.assertRegex(self.bench("run", "slow"), r"asked for slow\n(.*\n)*slow +not measured")
        self.assertIn("no row or table is called 'slwo'", self.bench("run", "slwo", status=1))

    def test_baseline(self) -> None:
        self.program("old/coop/lanes_clang", "quick|latency|clang|coop|9.6\nquick|latency|nvcc|coop|19.5")
        self.program("old/coop/compile", "compile_one|one|NVRTC|coop|1000\ncompile_one|one|NVRTC|CUB|1")
        said = self.bench("run", "--baseline", "old")
        self.assertRegex(said, r"1 of 3 cases are slower.*\n +\+4.2% +quick, latency, clang")
        self.assertRegex(said, r"compile_one +9.000")
        self.program("old/coop/compile", "compile_one|one|NVRTC|coop|950")
        self.assertRegex(self.bench("run", "--baseline", "old"), r"\+15.8% +compile_one")
        self.assertIn("is not a kit", self.bench("run", "--baseline", "nowhere", status=1))

    def test_a_failure_fails_the_run_and_keeps_the_other_times(self) -> None:
        for last, status in (("exit 77", 0), ("exit 1", 1), ("exec sleep 30", 1)):
            self.program("kit/coop/lanes_clang", COOP, last)
            self.bench("run", "lanes", "--timeout", "2", status=status)
            self.assertIn("slow|wide, clang", self.read("bench.tsv"))
        self.assertIn("nothing was published", self.bench("publish", "bench.tsv.log", status=1))
        self.assertIn("bench.tsv:1: this is not a log's line", self.bench("report", "bench.tsv", status=1))

    def test_publish(self) -> None:
        self.write("README.md", "before\n<!-- generated: headlines -->\nstale\n<!-- end -->\nafter\n")
        self.write("bench/README.md", "<!-- generated: summary -->\n<!-- end -->\n")
        parts = ("notes", "lanes")
        self.write("docs/performance.md", "".join(f"<!-- generated: {part} -->\n<!-- end -->\n" for part in parts))
        self.write("later.log", "slow\twide\tclang\tcoop\t40\n")
        self.bench("run", "lanes")
        self.assertIn("compile_one is published as not measured", self.bench("publish", "bench.tsv.log", "later.log"))
        self.assertRegex(self.read("README.md"), r"^before\n(.*\n){3}\| quick work \| 2.00 \| 4.00 \| CUB raking \|\n")
        self.assertTrue(self.read("README.md").endswith("|\n<!-- end -->\nafter\n"))
        page = self.read("docs/performance.md")
        self.assertIn("- Some GPU\n", page)
        self.assertIn("| `slow` | 2.000 | 0.9 | 1.2 | goal |", self.read("bench/README.md"))
        self.assertIn("| latency | 10.0 ns | 20.0 ns | CUB raking | 40.0 ns | 2.00 | by hand | 15.0 ns |", page)
        self.assertIn("| (0.10) |", page)
        chart = ElementTree.parse(self.folder / "docs/performance.svg")
        self.assertEqual(len(chart.findall("{*}circle")), 3)


if __name__ == "__main__":
    unittest.main()
