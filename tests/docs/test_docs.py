"""The docs' examples run, their links lead somewhere, and generated pages are fresh."""

import re
from pathlib import Path

import pytest

from tests.support import rows
from tools.generate_docs import pages

ROOT = Path(__file__).parents[2]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.S | re.M)


def having(language):
    return [pytest.param(page, id=page.name) for page in PAGES if blocks(page, language)]


def test_generated_pages_are_fresh():
    stale = [page.name for page, text in pages().items() if page.read_text() != text]
    assert not stale, "run `make docs`"


@pytest.mark.parametrize("page", having("sql"))
def test_sql_examples_run(page, studied_mart):
    for query in blocks(page, "sql"):
        found = rows(studied_mart, query)
        if page.name == "sql-examples.md" and "catalogue only" not in query:
            assert found, query


@pytest.mark.parametrize("page", having("python"))
def test_python_examples_run(page, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    exec(compile("\n".join(blocks(page, "python")), page.name, "exec"), {})


def anchors(page):
    headings = re.findall(r"^#+ (.*)", page.read_text(), re.M)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


def test_links_lead_to_files_and_headings():
    links = [
        (page.name, page.parent / target if target else page, anchor)
        for page in PAGES
        for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text())
    ]
    broken = [
        (name, str(target), anchor)
        for name, target, anchor in links
        if not target.exists() or (anchor and anchor not in anchors(target))
    ]
    assert links and broken == []


def test_the_readme_lists_every_page():
    readme = (ROOT / "README.md").read_text()
    paths = [page.relative_to(ROOT).as_posix() for page in ROOT.glob("docs/**/*.md")]
    assert [path for path in paths if path not in readme] == []
