"""Feature selection on images: digits, drop caps and the text on pages."""

from genizah_mart.web import data, frame, show
from genizah_mart.web.analysis import document_tabs

KINDS = {"Digits": "digits", "Drop caps": "dropcaps", "Text": "text"}
TABS = {
    "Digits": document_tabs.digits,
    "Drop caps": document_tabs.dropcaps,
    "Text": document_tabs.text,
}

frame.start(
    "Documents",
    "Which pixels and patterns does a genetic search keep, and what does recognition lose by it?",
)
with_runs = (tab for tab, kind in KINDS.items() if data.load("documents/sets", kind=kind).height)
TABS[show.tabs(*TABS, default=next(with_runs, None))]()
