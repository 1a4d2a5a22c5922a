"""Open the dashboard's pages without a browser."""

import os

from streamlit.testing.v1 import AppTest

from genizah_mart.support.resources import DASHBOARD_FOLDER

MARKUP = "**Bold** <img src=a.png> ![b](b.png) :red[c]"
PHOTOGRAPH = "https://library.invalid/leaf.svg"
HEBREW = "בראשית ברא"


def open_page(mart, page, **url):
    """A page that has run once, with `url` as its query parameters."""
    os.environ["GENIZAH_MART"] = str(mart)
    app = AppTest.from_file(DASHBOARD_FOLDER / "app.py", default_timeout=60)
    app.switch_page(f"views/{page}.py")
    app.query_params.update(url)
    return run(app)


def run(target):
    """Run a page, or the page of a widget that was just set. It must not raise."""
    app = target.run()
    assert not app.exception, "\n".join([app.exception[0].message, *app.exception[0].stack_trace])
    return app


def press(app, label):
    return run(next(button for button in app.button if button.label == label).click())


def box(app, label):
    """A text box or drop-down list. Its key changes whenever it is replaced."""
    return next(each for each in (*app.text_input, *app.selectbox) if each.label == label)


def table(app, column):
    """The first table that has a column."""
    return next(frame.value for frame in app.dataframe if column in frame.value)


def texts(app):
    """A page's plain text, captions, commands and HTML."""
    kinds = (app.text, app.caption, app.code)
    plain = [element.value for kind in kinds for element in kind]
    return "\n".join(plain + [element.proto.body for element in app.get("html")])
