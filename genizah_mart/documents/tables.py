"""A run's scores, arranged as the paper's tables."""

import polars as pl

_CHANGES = ["n_selected", "features_change", "all_features", "selected", "change"]
_CONTROLS = ["random", "mutual_information"]
_TOTAL = pl.col("class_name").is_null()
_CLASS = pl.col("class_name").fill_null("(all)")
_MOST_CLASS_COLUMNS = 6


def paper_tables(kind: str, scores: pl.DataFrame) -> dict[str, pl.DataFrame]:
    """Tables by title, from the rows of the query `documents/scores`."""
    return {"digits": _digits, "dropcaps": _dropcaps, "text": _text}[kind](scores)


def _digits(scores: pl.DataFrame) -> dict[str, pl.DataFrame]:
    totals = scores.filter(_TOTAL).select("descriptor", "n_all", *_CHANGES, *_CONTROLS)
    classes = scores.filter(~_TOTAL).select("descriptor", "class_name", *_CHANGES, *_CONTROLS)
    return {
        "Table 1. Recognition before and after selection": totals,
        "Table 2. Each class's own features, and its recognition with the union": classes,
    }


def _dropcaps(scores: pl.DataFrame) -> dict[str, pl.DataFrame]:
    patterns = scores.filter(pl.col("descriptor") != "zipf")
    final = patterns.filter(stage="final")
    whole = final.with_columns(
        pl.lit(None, pl.Float64).alias(name) for name in _CONTROLS
    ).with_columns(stage=pl.lit("all"), n_selected=pl.col("n_all") * 1.0, selected="all_features")
    stages = pl.concat([whole, patterns]).sort("split", descending=True, maintain_order=True)
    rounds = stages.filter(_TOTAL).select("split", "stage", "n_selected", "selected", *_CONTROLS)
    if scores["class_name"].drop_nulls().n_unique() <= _MOST_CLASS_COLUMNS:
        styles = stages.filter(~_TOTAL).with_columns(pl.col("class_name") + " %")
        styles = styles.pivot("class_name", index=["split", "stage"], values="selected")
        rounds = rounds.join(styles, on=["split", "stage"], maintain_order="left")
    zipf = scores.filter(descriptor="zipf").select("split", _CLASS, zipf="all_features")
    rivals = final.select("split", _CLASS, "n_tested", "n_selected", "selected", *_CONTROLS)
    return {
        "Table 3. Recognition after each round": rounds,
        "Table 4. The selected patterns against seven Zipf features": rivals.join(
            zipf, on=["split", "class_name"], maintain_order="left"
        ),
    }


def _text(scores: pl.DataFrame) -> dict[str, pl.DataFrame]:
    stage = pl.col("stage").replace("final", "tile by tile")
    columns = ["n_tested", "n_selected", "all_features", "selected", *_CONTROLS]
    return {"Tiles of held-out pages": scores.select(stage, _CLASS, *columns)}
