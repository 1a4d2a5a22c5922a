"""Settings: the defaults, overridden by genizah.toml, overridden by flags."""

import difflib
import tomllib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

import msgspec

from genizah_mart.errors import GenizahError

SETTINGS_FILE = Path("genizah.toml")
SOURCE_SETTINGS = ("images", "joins", "tei", "pgp", "table")
STUDY_SETTINGS = ("preset", "split", "exhaustive", "false_positive_cost")
MAPPING_SETTINGS = ("columns", "unit", "units", "extra_numbers", "extra_categories", "encoding")

# What [columns] can map in a user's own table.
IDS = ("fragment_id", "classmark", "image_id", "join_id")
LENGTHS = (
    "height",
    "width",
    "avg_line_height",
    "avg_line_spacing",
    "left_margin",
    "right_margin",
    "top_margin",
    "bottom_margin",
    "written_height",
    "written_width",
)
COLUMNS = (*IDS, *LENGTHS, "n_lines", "completeness", "bifolio", "quality")

Derivation = Literal["corrected", "sas"]
Preset = Literal["quick", "thesis"]
Split = Literal["group", "pair"]
Unit = Literal["cm", "mm", "in"]
_CHOICES = {"derivation": Derivation, "preset": Preset, "split": Split, "unit": Unit}


class Settings(msgspec.Struct, frozen=True, kw_only=True):
    """Every setting, under its key in genizah.toml. A flag has the same name."""

    mart: Path = Path("data/genizah.duckdb")
    seed: Annotated[int, msgspec.Meta(ge=0, lt=2**32)] = 1

    images: Path | None = None
    joins: Path | None = None
    tei: Path | None = None
    pgp: Path | None = None
    encoding: str | None = None
    derivation: Derivation = "corrected"
    non_join_ratio: Annotated[float, msgspec.Meta(gt=0, le=1000)] = 9.0

    table: Path | None = None
    columns: dict[str, str] = {}
    unit: Unit | None = None
    units: dict[str, Unit] = {}
    extra_numbers: tuple[str, ...] = ()
    extra_categories: tuple[str, ...] = ()

    fetch: bool = False
    cron: str | None = None

    preset: Preset = "quick"
    split: Split = "group"
    exhaustive: bool = False
    false_positive_cost: Annotated[float, msgspec.Meta(gt=0, le=1000)] = 5.0
    report: Path | None = None

    top: Annotated[int, msgspec.Meta(ge=1, le=1000)] = 20
    who: str | None = None
    cluster: str | None = None

    def __post_init__(self) -> None:
        try:
            "".encode(self.encoding or "utf-8")
        except LookupError as error:
            raise GenizahError(
                f"The encoding '{self.encoding}' is unknown. Name a code page such as cp1255 for "
                "Hebrew, cp1256 for Arabic or cp1252 for Western."
            ) from error

    def as_json(self, *names: str) -> str:
        """The named settings, as `refreshes` and `runs` record them."""
        return msgspec.json.encode({n: getattr(self, n) for n in names}, enc_hook=str).decode()


def load_settings(**flags: object) -> Settings:
    """The settings in force. A flag that is None was not given."""
    values = _read_file(SETTINGS_FILE) if SETTINGS_FILE.exists() else {}
    _convert(values, str(SETTINGS_FILE))
    given = {name: value for name, value in flags.items() if value is not None}
    if given.keys() & {"images", "tei", "table"}:
        # A source named by flag replaces the file's source whole, and is never mixed with it.
        values = {name: value for name, value in values.items() if name not in SOURCE_SETTINGS}
    return _convert(values | given, "The command line")


def _read_file(path: Path) -> dict[str, Any]:
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except (tomllib.TOMLDecodeError, UnicodeDecodeError) as error:
        raise GenizahError(
            f"{path}: {error}. Save it as UTF-8, with lines like: tei = 'data/records'"
        ) from error
    values = {name.replace("-", "_"): value for name, value in table.items()}
    _check_keys(path, values, Settings.__struct_fields__, "a setting")
    for section, known in ("columns", COLUMNS), ("units", LENGTHS):
        if isinstance(values.get(section), dict):
            _check_keys(path, values[section], known, f"a key of [{section}]")
    return values


def _check_keys(path: Path, keys: Iterable[str], known: Sequence[str], what: str) -> None:
    for key in keys:
        if key in known:
            continue
        close = difflib.get_close_matches(key.lower(), known, n=1)
        remedy = f"Did you mean '{close[0]}'?" if close else f"Use one of: {', '.join(known)}."
        if key in Settings.__struct_fields__:
            remedy = "Move it above the first line in square brackets."
        raise GenizahError(f"{path}: '{key}' is not {what}. {remedy}")


def _convert(values: dict[str, Any], origin: str) -> Settings:
    try:
        return msgspec.convert(values, Settings, dec_hook=lambda _, text: Path(text).expanduser())
    except msgspec.ValidationError as error:
        cause = str(error).replace("`$.", "`")
        choices = next((c for name, c in _CHOICES.items() if f"`{name}" in cause), None)
        remedy = (
            f"Use one of: {', '.join(get_args(choices))}" if choices else "See docs/commands.md"
        )
        raise GenizahError(f"{origin}: {cause}. {remedy}.") from error
