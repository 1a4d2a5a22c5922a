"""How the archives here were made. Run it in an empty folder, with a released commit importable.

Commit 813bbc0 writes format_1.tar.xz, and 63f6b3e writes format_2.tar.xz. Everything in them is
made up: a synthetic corpus, a small catalogue and a mapped table.
"""

import random
import subprocess
import sys
import tarfile
from pathlib import Path

import duckdb
from genizah_mart.mart.layout import FORMAT_VERSION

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
DOCUMENTS = """pgpid,shelfmark,type,description
1,T-S 12.61 + T-S 12.63 + ENA 9.1,Letter,Letter about flax. Quotes Bava Batra 2b.
2,T-S 12.65,Letter,Letter about pepper.
"""
# The table has a name that the next format needs.
TAKEN = {1: "sources", 2: "resolved_history"}[FORMAT_VERSION]
USERS_WORK = f"""
create table {TAKEN} as select 'a library' as name;
create index by_name on {TAKEN} (name);
create view my_view as select {TAKEN}.name, count(*) as n from {TAKEN}, fragments group by all;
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
    withdrawer = "second reader" if FORMAT_VERSION == 1 else "first reader"
    run(folder, "verdict", c, d, "withdraw", "--who", withdrawer)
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
    flags = ["--tei", "tei"]
    if FORMAT_VERSION > 1:
        (folder / "documents.csv").write_text(DOCUMENTS)
        (folder / "texts").mkdir()
        for n in range(1, 41):
            words = ["".join(rng.choices("אבגדהוזחטיכלמנסעפצקרשת", k=4)) for _ in range(40)]
            lines = (" ".join(words[at : at + 5]) for at in range(0, 40, 5))
            (folder / f"texts/T-S 12.{n} recto.txt").write_text("\n".join(lines))
        flags += ["--pgp", "documents.csv", "--transcriptions", "texts"]
    use(folder, flags, [f"T-S 12.{n}" for n in range(101, 107)])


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


def changed(folder):
    """Histories that a later format reads by other rules, and one that it reads alike."""
    folder.mkdir()
    (folder / "genizah.toml").write_text(SETTINGS.replace('who = "first reader"', ""))
    rows = [f"{n},ENA 7.{n},,{10 + n},9,1,brown\n" for n in range(1, 31)]
    rows[-2:] = [row.replace(",,", ",J,") for row in rows[-2:]]
    heading = "Id,Shelfmark,Join,Height,Width,Ruling,Ink\n"
    (folder / "table.csv").write_text(heading + "".join(rows))
    run(folder, "refresh")
    run(folder, "verdict", "7", "8", "join", "--who", "admin")
    if FORMAT_VERSION == 1:
        for who, verdict in ("A", "join"), ("B", "not-join"), ("B", "withdraw"):
            run(folder, "verdict", "1", "2", verdict, "--who", who)
        for who, verdict in ("A", "join"), ("B", "not-join"):
            run(folder, "verdict", "3", "4", verdict, "--who", who)
    else:
        run(folder, "verdict", "1", "2", "join", "--who", "A")
        rows[0] = rows[0].replace("ENA 7.1", "ENA 99.1")
        (folder / "table.csv").write_text(heading + "".join(rows))
        run(folder, "refresh")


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
    changed(Path("changed"))
    with tarfile.open(f"format_{FORMAT_VERSION}.tar.xz", "w:xz") as archive:
        for name in "catalogue", "table", "synthetic", "changed":
            archive.add(name, filter=lambda m: None if m.name.endswith((".lock", ".html")) else m)
