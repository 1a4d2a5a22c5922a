"""Dashboard

A real server, and a client that speaks its protocol. Each time runs from connecting to the page's
last element, so it leaves out the browser's drawing. The server has shown every page once. Before
each visit its cache of results is emptied, as by a refresh, so every query runs. A row gives the
slowest of the page's tabs. Ten users then look up ten fragments at the same moment, and run ten
queries in the console; each must get the answer that they get alone. The marts are those
of the commands' section, after `study` and `find`.
"""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.dashboard_client import empty_caches, serving, visit, visit_together
from benchmarks.harness import SIZES, Row, command, synthetic_mart
from genizah_mart.mart.reading import connect

N_USERS = 10
TABS = {
    "overview": [""],
    "find": [""],
    "review": ["Queue", "Decisions"],
    "pairs": ["Distributions", "List", "Known joins"],
    "features": ["Rankings", "Best n", "Selectors", "Searches"],
    "models": ["Comparison", "Thresholds", "Leakage", "Rules and trees", "Two runs"],
    "sql": ["Console", "Schema and lineage"],
    "refreshes": ["History", "Audits", "Rejected rows", "Analyses"],
}
QUERY = "select is_join, count(*), median(height_diff) from pairs group by is_join"


def run() -> Iterator[Row]:
    for size, n_images in SIZES.items():
        mart = synthetic_mart(n_images)
        with connect(mart) as connection:
            done = {
                kind for (kind,) in connection.execute("select kind from latest_runs").fetchall()
            }
        for analysis in sorted({"study", "find"} - done):
            command(analysis, analysis, "--mart", mart)
        yield from measure(mart, f"{size} synthetic")


def slowest_tab(work: str, port: int, page: str, tabs: list[str], **url: str) -> Row:
    times = {}
    for tab in tabs:
        visit(port, page, tab=tab, **url)
        empty_caches(port)
        times[tab] = visit(port, page, tab=tab, **url).seconds
    slowest = max(times, key=times.__getitem__)
    return Row(work, times[slowest], note=slowest)


def measure(mart: Path, size: str) -> Iterator[Row]:
    with connect(mart) as connection:
        sample = connection.execute(
            "select classmark from fragments order by md5(fragment_id) limit ?", [N_USERS]
        )
        classmarks = [classmark for (classmark,) in sample.fetchall()]
    with serving(mart) as port:
        for page, tabs in TABS.items():
            url = {"find": {"classmark": classmarks[0].lower()}, "sql": {"query": QUERY}}.get(
                page, {}
            )
            yield slowest_tab(f"Page {page}, {size}", port, page, tabs, **url)
        crowds = {
            "find": [{"classmark": classmark} for classmark in classmarks],
            "sql": [{"query": f"from fragments where classmark = '{c}'"} for c in classmarks],
        }
        for page, urls in crowds.items():
            empty_caches(port)
            seconds = visit_together(port, page, urls)
            yield Row(f"Ten users at once on {page}, {size}", seconds, note="until all are served")
