"""How format_1.tar.xz was made. Run it in an empty folder, with commit 813bbc0 importable.

Everything in it is made up: a synthetic corpus, a small catalogue and a mapped table.
"""

import random
import subprocess
import sys
import tarfile
from pathlib import Path

import duckdb

WORDS = "letter deed psalms piyyut calendar grammar medicine accounts responsum amulet".split()
RECORD = """<TEI xmlns="http://www.tei-c.org/ns/1.0"><msDesc>
<msIdentifier><idno>T-S 12.{n}</idno></msIdentifier>
<msContents><summary>{words}, naming Saʿadya.{link}</summary>
<textLang>Hebrew</textLang></msContents>
<physDesc><objectDesc><supportDesc material="paper"><extent>1 leaf<dimensions unit="cm">
<height>{height:.1f}</height><width>{width:.1f}</width></dimensions></extent></supportDesc>
<layoutDesc><layout>{lines} lines</layout></layoutDesc></objectDesc></physDesc></msDesc>
<facsimile><surface><graphic
url="http://cudl.lib.cam.ac.uk/content/images/MS-TS-00012-{n:05}-000-00001_files/8/0_0.jpg"/>
</surface></facsimile></TEI>"""
SETTINGS = """mart = "mart.duckdb"
table = "table.csv"
unit = "cm"
extra_numbers = ["Ruling"]
extra_categories = ["Ink"]
who = "first reader"

[columns]
fragment_id = "Id"
classmark = "Shelfmark"
join_id = "Join"
height = "Height"
width = "Width"
"""
USERS_WORK = """
create table sources as select 'a library' as name;
create index by_name on sources (name);
create view my_view as select sources.name, count(*) as n from sources, fragments group by all;
create macro twice(x) as 2 * x;
"""


def run(folder, *arguments):
    command = [sys.executable, "-m", "genizah_mart", *arguments, "--mart", "mart.duckdb"]
    subprocess.run(command, cwd=folder, check=True, stdout=subprocess.DEVNULL)


def use(folder, flags, ids):
    """Refresh, judge, refresh and rank, so that there is a previous mart, then judge again."""
    a, b, c, d, e, f = ids
    run(folder, "refresh", *flags)
    run(folder, "verdict", a, b, "join", "--who", "first reader", "--note", "=שלום\nsame tear")
    run(folder, "verdict", c, d, "join", "--who", "first reader")
    run(folder, "verdict", c, d, "withdraw", "--who", "second reader")
    with duckdb.connect(folder / "mart.duckdb") as connection:
        connection.execute(USERS_WORK)
    run(folder, "refresh", *flags)
    run(folder, "find", "--top", "5")
    run(folder, "verdict", e, f, "not-join", "--who", "second reader")


def catalogue(folder, rng):
    (folder / "tei").mkdir(parents=True)
    for n in range(1, 121):
        if n % 2:
            shape = {"height": rng.uniform(10, 30), "width": rng.uniform(8, 20)}
            shape |= {"lines": rng.randint(8, 30), "words": " ".join(rng.sample(WORDS, 3))}
        link = f" Belongs with T-S 12.{n - 1}." if n % 2 == 0 and n <= 60 else ""
        link += " Belongs with ENA 2804.20." if n == 2 else ""
        (folder / f"tei/{n}.xml").write_text(RECORD.format(n=n, link=link, **shape))
    use(folder, ["--tei", "tei"], [f"T-S 12.{n}" for n in range(101, 107)])


def table(folder, rng):
    folder.mkdir()
    lines = ["Id,Shelfmark,Join,Height,Width,Ruling,Ink"]
    for n in range(80):
        join = f"J{n // 2}" if n < 40 else ""
        height, width = 10 + n // 2 * 0.4 + rng.random() / 4, rng.uniform(8, 20)
        ink = rng.choice(["brown", "black"])
        lines.append(f"{n:04},ENA 7.{n + 1},{join},{height:.1f},{width:.1f},{n % 5},{ink}")
    (folder / "table.csv").write_text("\n".join(lines) + "\n")
    (folder / "genizah.toml").write_text(SETTINGS)
    use(folder, [], [f"{n:04}" for n in range(70, 76)])


def synthetic(folder):
    from genizah_mart.sources.synthetic import write_corpus

    images, joins = write_corpus(folder, 500, seed=1)
    flags = ["--images", images.name, "--joins", joins.name]
    run(folder, "refresh", *flags)
    with duckdb.connect(folder / "mart.duckdb", read_only=True) as connection:
        lone = "select fragment_id from fragments anti join joins using (fragment_id) limit 6"
        ids = [id_ for (id_,) in connection.execute(lone).fetchall()]
    use(folder, flags, ids)
    run(folder, "study")


if __name__ == "__main__":
    catalogue(Path("catalogue"), random.Random(1))
    table(Path("table"), random.Random(2))
    synthetic(Path("synthetic"))
    with tarfile.open("format_1.tar.xz", "w:xz") as archive:
        for name in "catalogue", "table", "synthetic":
            archive.add(name, filter=lambda m: None if m.name.endswith((".lock", ".html")) else m)
