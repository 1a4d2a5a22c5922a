"""Pick the reader that the settings call for."""

from genizah_mart.errors import GenizahError
from genizah_mart.progress import log
from genizah_mart.settings import SOURCE_SETTINGS, Settings
from genizah_mart.sources.raw import RawTables


def read_source(settings: Settings) -> tuple[str, RawTables]:
    """The kind of the source that the settings name, and its raw tables."""
    for name in SOURCE_SETTINGS:
        path = getattr(settings, name)
        if path and not path.exists():
            raise GenizahError(f"{path} does not exist. Check the path given as --{name}.")
    named = {name for name in SOURCE_SETTINGS if getattr(settings, name)}
    if settings.derivation == "sas" and named & {"tei", "table"}:
        raise GenizahError("The sas derivation is for FGP files. Use --derivation corrected.")
    if settings.table and not named & {"images", "tei"}:
        from genizah_mart.sources.mapped import read_mapped

        log.info("Reading %s", settings.table)
        return "table", read_mapped(settings.table, settings)
    if settings.images and settings.joins and len(named) == 2:
        from genizah_mart.sources.fgp import read_fgp

        log.info("Reading %s and %s", settings.images, settings.joins)
        raw = read_fgp(settings.images, settings.joins, settings.encoding)
        is_synthetic = raw["raw_fgp_images"]["img_name"].str.starts_with("synthetic").any()
        return "synthetic" if is_synthetic else "fgp", raw
    if settings.tei and named <= {"tei", "pgp"}:
        from genizah_mart.sources.catalogue import read_catalogue

        return "catalogue", read_catalogue(settings.tei, settings.pgp)
    raise GenizahError(
        "Name one source, by flags or in genizah.toml: --images FILE with --joins FILE; "
        "--tei FOLDER_OR_ARCHIVE with an optional --pgp FILE; or --table FILE."
    )
