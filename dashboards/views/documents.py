"""Feature selection on images: digits, drop caps and the text on pages."""

from genizah_mart.web import frame, show
from genizah_mart.web.analysis import document_tabs

TABS = {
    "Digits": document_tabs.digits,
    "Drop caps": document_tabs.dropcaps,
    "Text": document_tabs.text,
}

frame.start(
    "Documents",
    "Which pixels and patterns does a genetic search keep, and what does recognition lose by it?",
)
TABS[show.tabs(*TABS)]()
