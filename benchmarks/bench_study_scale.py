"""The study's growth

The `quick` study on synthetic corpora of one, three and ten times the thesis's size, each as one
process. PART is then fitted on a third of each corpus's pairs, as the study sets it up, beside
WEKA's method in our code. Both are scored on the last third.
"""

from collections.abc import Iterator
from functools import partial

from sklearn.metrics import average_precision_score

from benchmarks.harness import THESIS_IMAGES, Row, best_of, command, synthetic_mart
from benchmarks.shapes import synthetic_pairs
from genizah_mart.classifiers import PartClassifier
from genizah_mart.study.learners import LEARNERS

_MULTIPLES = (1, 3, 10)


def run() -> Iterator[Row]:
    command("compile", "study", "--mart", synthetic_mart(2000))
    first = None
    for multiple in _MULTIPLES:
        mart = synthetic_mart(multiple * THESIS_IMAGES)
        row = command(f"Study, {multiple}× synthetic", "study", "--mart", mart)
        first = first or row.seconds
        yield row._replace(note=f"{row.seconds / first:.1f} times the first")
    yield from map(_part, _MULTIPLES[1:])


def _part(multiple: int) -> Row:
    X, y = synthetic_pairs(multiple * THESIS_IMAGES)
    n, seconds, notes = len(y) // 3, [], []
    for model in LEARNERS["part"].make(seed=1), PartClassifier(n_jobs=1):
        model.fit(X[:1000], y[:1000])
        seconds.append(best_of(partial(model.fit, X[:n], y[:n]), repeats=1))
        truth, chances = y[-n:].to_numpy(), model.predict_proba(X[-n:])[:, 1]
        accuracy = ((chances > 0.5) == truth).mean()
        precision = average_precision_score(truth, chances)
        notes.append(
            f"accuracy {accuracy:.2%}, average precision {precision:.3f}, {model.n_rules_} rules"
        )
    work, note = f"PART, {n:,} synthetic pairs", " against ".join(notes)
    return Row(work, seconds[0], "`max_exact_rows=None`", seconds[1], note=note)
