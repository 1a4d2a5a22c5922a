"""The `dashboard` command."""

from typing import Annotated

from typer import Option

from genizah_mart.cli.options import Mart
from genizah_mart.settings import load_settings


def dashboard(
    port: Annotated[int, Option(min=1, max=65535, help="The port on this machine.")] = 8501,
    mart: Mart = None,
) -> None:
    """Serve the dashboard on this machine, and print its address.

    The address holds a secret token. GENIZAH_DASHBOARD_TOKEN sets one of your own.
    """
    from genizah_mart.web.server import serve

    serve(load_settings(mart=mart).mart, port)
