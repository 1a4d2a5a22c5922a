"""Dashboard

A real server, and a client that speaks its protocol. Each time runs from connecting to the page's
last element, so it leaves out the browser's drawing. The server has shown every page once. Before
each visit its cache of results is emptied, as by a refresh, so every query runs. A row gives the
slowest of the page's tabs. Ten users then look up ten fragments at the same moment, and run ten
queries in the console; each must get the answer that they get alone. The whole mart is of every
public source. Both marts have had `study` and `find`, and the finder's model stays loaded.
"""

from collections.abc import Iterator
from pathlib import Path

from benchmarks.dashboard_client import empty_caches, serving, visit, visit_together
from benchmarks.harness import THESIS_IMAGES, Row, command, synthetic_mart, whole_mart
from genizah_mart.mart.storage.reading import connect

N_USERS = 10
TABS = {
    "overview": [""],
    "search": [""],
    "fragment": [""],
    "groups": [""],
    "manuscript": [""],
    "person": [""],
    "find": [""],
    "review": ["Queue", "Related", "Decisions", "Disputed", "Import"],
    "own": [""],
    "pairs": ["Distributions", "List", "Known joins"],
    "features": ["Rankings", "Best n", "Selectors", "Searches"],
    "models": ["Comparison", "Thresholds", "Leakage", "Rules and trees", "Two runs"],
    "sql": ["Console", "Schema and lineage"],
    "refreshes": ["History", "Audits", "Rejected rows", "Analyses"],
}
TYPED = {
    "search": {"q": "letter"},
    "person": {"name": "Nahray b. Nissim"},
    "own": {"describe": "A letter on flax", "height_cm": "20", "width_cm": "15"},
}
QUERY = "select is_join, count(*), median(height_diff) from pairs group by is_join"
LARGEST_GROUP = (
    "select min(fragment_id) from joins group by join_id order by count(*) desc, join_id limit 1"
)


def run() -> Iterator[Row]:
    yield from measure(analysed(whole_mart("dashboard"), "study", "find"), "whole public mart")
    mart = analysed(synthetic_mart(THESIS_IMAGES), "study", "find")
    yield from measure(mart, "thesis-sized synthetic")


def analysed(mart: Path, *analyses: str) -> Path:
    with connect(mart) as connection:
        done = connection.execute("select kind from latest_runs").fetchall()
    for analysis in analyses:
        if (analysis,) not in done:
            command(analysis, analysis, "--mart", mart)
    return mart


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
        ((member,),) = connection.execute(LARGEST_GROUP).fetchall()
    urls = TYPED | {
        "fragment": {"classmark": member},
        "groups": {"classmark": member},
        "manuscript": {"classmark": member},
        "find": {"classmark": classmarks[0].lower()},
        "sql": {"query": QUERY},
    }
    with serving(mart) as port:
        for page, tabs in TABS.items():
            yield slowest_tab(f"Page {page}, {size}", port, page, tabs, **urls.get(page, {}))
        crowds = {
            "find": [{"classmark": classmark} for classmark in classmarks],
            "sql": [{"query": f"from fragments where classmark = '{c}'"} for c in classmarks],
        }
        for page, crowd in crowds.items():
            empty_caches(port)
            seconds = visit_together(port, page, crowd)
            yield Row(f"Ten users at once on {page}, {size}", seconds, note="until all are served")
