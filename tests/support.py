"""Drive the product as a user does, on small files."""

import shutil
import subprocess
import sys

from typer.testing import CliRunner

from genizah_mart.cli import app
from genizah_mart.mart.storage.reading import connect
from genizah_mart.settings import Source
from genizah_mart.sources.registry import read_source

FGP_FIELDS = (
    "inv_id img_name fgpi_img_num dpi dpi_grid resz_scl num_frag init_bb_h init_bb_w bb_array "
    "fn_rot_ang height width bif_locx1 bif_locx2 bif_locy1 bif_locy2 num_desc frag_qty n_text_comp "
    "n_lines avg_line_h avg_line_spac left_mrgn right_mrgn top_mrgn bottom_mrgn completeness"
).split()


def cli(*arguments):
    """Run a command in this process, and return what it prints."""
    result = CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output
    return result.stdout


def command_line(*arguments):
    """The arguments that run a command in a process of its own."""
    return [sys.executable, "-m", "genizah_mart", *map(str, arguments)]


def process(*arguments, **options):
    return subprocess.run(command_line(*arguments), capture_output=True, text=True, **options)


def rows(mart, query, parameters=None):
    with connect(mart) as connection:
        return connection.execute(query, parameters).fetchall()


def raw_tables(kind, path, **settings):
    """What one source's reader gives."""
    return read_source(Source(kind=kind, path=path, **settings)).tables


def copy_mart(mart, folder):
    """A private copy of a mart and its store."""
    shutil.copy(f"{mart}.sqlite", folder)
    shutil.copy(mart, folder)
    return folder / mart.name


def image(fragment, number, **fields):
    """One row of IMAGES.TXT: by default, a leaf of 8 by 6 inches at 100 dots per inch."""
    usual = {
        "inv_id": fragment,
        "img_name": f"{number}.jpg",
        "fgpi_img_num": number,
        "dpi": 100,
        "height": 800,
        "width": 600,
        "frag_qty": "good",
        "n_lines": 20,
        "avg_line_h": 20,
        "avg_line_spac": 30,
        "completeness": "0,5",
    }
    return usual | dict.fromkeys(FGP_FIELDS[23:27], 50) | fields


def write_fgp(folder, images, joins):
    """Write FGP's two files from `image` rows and {join id: members}. Return `refresh`'s flags."""
    lines = ["\t".join(str(row.get(field, "")) for field in FGP_FIELDS) for row in images]
    (folder / "IMAGES.TXT").write_text("\n".join(lines) + "\n")
    members = [f"{join}\t{member}\n" for join, group in joins.items() for member in group]
    (folder / "JOINS.TXT").write_text("".join(members))
    return ["--images", folder / "IMAGES.TXT", "--joins", folder / "JOINS.TXT"]


def study_results(mart):
    """All that a mart's studies found, less their timings."""
    tables = [
        "* exclude (train_seconds) from evaluations",
        "* exclude (search_seconds) from feature_subsets",
        "* from search_history",
        "* from rules",
    ]
    return [rows(mart, f"select {table} order by all") for table in tables]
