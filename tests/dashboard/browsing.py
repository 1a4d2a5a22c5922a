"""Use the dashboard's pages in a browser."""

from urllib.parse import parse_qsl, urlsplit

_ROW_PIXELS = 35


def settle(page, text):
    """Wait until the page shows some text, and has run to its end."""
    page.get_by_text(text).first.wait_for()
    page.locator("[data-test-script-state=notRunning]").wait_for()


def click_row(page, row, table=0):
    """Click in the middle of a table's row, counted from 0."""
    grid = page.get_by_test_id("stDataFrame").nth(table)
    grid.locator("canvas tbody tr").first.wait_for(state="attached")
    grid.click(position={"x": 300, "y": _ROW_PIXELS * (row + 1.5)})


def choose(page, label, option):
    """Pick from a drop-down list."""
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).first.click()


def url_of(page):
    """The parameters in the address bar."""
    return dict(parse_qsl(urlsplit(page.evaluate("location.href")).query))
