"""WEKA as a black box: the reference of the tests and the peer of the benchmarks.

WEKA_JAR and WEKA_EXAMPLES say where it is. They default to the paths of Debian's `weka` package.
"""

import os
import re
import shutil
import subprocess
import tempfile
from collections.abc import Sequence
from functools import cached_property
from pathlib import Path
from typing import NamedTuple

import numpy as np
import polars as pl
from numpy.typing import NDArray

from benchmarks.harness import SCRATCH, MissingInputError
from genizah_mart.learning.arff_reader import read_arff
from genizah_mart.mart.exports.arff import write_arff

EXAMPLE_SETS = (
    "breast-cancer",
    "contact-lenses",
    "credit-g",
    "diabetes",
    "glass",
    "ionosphere",
    "iris",
    "labor",
    "segment-challenge",
    "soybean",
    "vote",
    "weather.numeric",
    "unbalanced",
)

_PREDICTION = re.compile(r"^ *\d+ +\d+:.*? (\d+):.* (\S*\*\S+) *$", re.MULTILINE)


class Fit(NamedTuple):
    """What WEKA reports of a model that it has built."""

    text: str  # The printed model and its evaluation.
    seconds: float  # WEKA's own time for building it, without start-up and reading.

    def number(self, label: str) -> float:
        """The figure after the last `label`, such as "Number of Leaves" or "Number of Rules"."""
        return float(re.findall(rf"{re.escape(label)}[\s:]*([\d.]+)", self.text)[-1])

    @property
    def accuracy(self) -> float:
        """The share of the test rows that it classed correctly."""
        right = self.number("Correctly Classified Instances")
        return right / self.number("Total Number of Instances")


class Predictions(NamedTuple):
    """WEKA's answers for the test rows. Classes are numbered in their declared order."""

    codes: NDArray[np.int64]
    probabilities: NDArray[np.float64]  # To three decimals.


class Job(NamedTuple):
    """A classifier or an evaluator to build, such as "classifiers.trees.J48"."""

    class_name: str
    train: Path
    test: Path
    options: Sequence[object] = ()


class Timing(NamedTuple):
    """The quickest of a job's runs, and what it built."""

    seconds: float
    processor_seconds: float  # Of the building thread, without Java's garbage collector.
    accuracy: float  # On the test file; NaN for an evaluator.
    n_rules: float


class Weka:
    """An installed WEKA. In its data files the class is the last column."""

    def __init__(self) -> None:
        self.jar = Path(os.environ.get("WEKA_JAR", "/usr/share/java/weka.jar"))
        self.examples = Path(os.environ.get("WEKA_EXAMPLES", "/usr/share/doc/weka/examples"))
        if not (shutil.which("java") and self.jar.is_file() and self.examples.is_dir()):
            raise MissingInputError(
                "install Debian's weka package, or Java and set WEKA_JAR and WEKA_EXAMPLES"
            )

    def path(self, name: str) -> Path:
        """The file of an example set."""
        return self.examples / f"{name}.arff"

    def example(self, name: str) -> tuple[pl.DataFrame, pl.Series]:
        """The features and labels of an example set."""
        frame = read_arff(self.path(name))
        return frame[:, :-1], frame[:, -1]

    def write(self, X: pl.DataFrame, y: pl.Series) -> Path:
        """A temporary ARFF file. Training and test files need equal levels: use Enums."""
        path = Path(tempfile.mkdtemp(dir=SCRATCH)) / "data.arff"
        write_arff(X.with_columns(y.alias(y.name or "class")), path)
        return path

    def run(self, class_name: str, *arguments: object, quick_start: bool = False) -> str:
        """The output of a class such as "classifiers.trees.J48".

        `quick_start` trades Java's peak speed for a shorter start, so it is never for timings.
        """
        java = ["java", "-Xmx3g", "-Dfile.encoding=UTF-8", "-cp", str(self.jar)]
        if quick_start:
            java += ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"]
        command = [*java, f"weka.{class_name}", *map(str, arguments)]
        done = subprocess.run(command, capture_output=True, encoding="utf-8", check=False)
        # WEKA reports most failures with exit status 0.
        if done.returncode or not done.stdout.strip() or "Weka exception" in done.stdout:
            raise RuntimeError(f"{class_name} failed: {done.stderr}{done.stdout[:2000]}")
        return done.stdout

    def fit(self, classifier: str, train: Path, *options: object, test: Path | None = None) -> Fit:
        """Build a classifier such as "trees.J48", and evaluate it on `test` or else on `train`."""
        text = self.run(f"classifiers.{classifier}", "-t", train, "-T", test or train, *options)
        return Fit(text, Fit(text, 0).number("Time taken to build model"))

    def time(self, jobs: Sequence[Job], seconds: float = 1.5) -> list[Timing]:
        """Time jobs in one Java process. Each is warmed up, and then repeated for `seconds`."""
        lines = [
            "\t".join(map(str, [seconds, train, test, f"weka.{name}", *options]))
            for name, train, test, options in jobs
        ]
        command = ["java", "-Xmx3g", "-cp", f"{self.jar}{os.pathsep}{self._timer}", "WekaTimer"]
        text = subprocess.check_output(command, input="\n".join(lines), encoding="utf-8")
        return [Timing(*map(float, line.split())) for line in text.splitlines()]

    @cached_property
    def _timer(self) -> str:
        """The folder of the compiled WekaTimer."""
        if not shutil.which("javac"):
            raise MissingInputError(
                "install a Java compiler, such as Debian's default-jdk-headless"
            )
        folder, source = tempfile.mkdtemp(dir=SCRATCH), Path(__file__).with_name("WekaTimer.java")
        subprocess.run(["javac", "-cp", self.jar, "-d", folder, source], check=True)
        return folder

    def predict(self, classifier: str, train: Path, test: Path, *options: object) -> Predictions:
        """Build a classifier on `train` and apply it to `test`."""
        flags = ["-t", train, "-T", test, "-p", 0, "-distribution"]
        rows = _PREDICTION.findall(self.run(f"classifiers.{classifier}", *flags, *options))
        return Predictions(
            np.array([int(code) - 1 for code, _ in rows]),
            np.array([shares.replace("*", "").split(",") for _, shares in rows], dtype=float),
        )

    def scores(self, evaluator: str, data: Path) -> NDArray[np.float64]:
        """Each feature's score from an evaluator such as "InfoGain", to three or more decimals."""
        text = self.run(
            f"attributeSelection.{evaluator}AttributeEval", "-i", data, quick_start=True
        )
        ranked = re.findall(r"^ *(-?[\d.]+) +(\d+) \S", text, re.MULTILINE)
        return np.array([float(score) for score, _ in sorted(ranked, key=lambda r: int(r[1]))])
