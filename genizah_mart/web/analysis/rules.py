"""A study's trees and rules in words, and the pairs that a rule covers."""

from collections import defaultdict

import polars as pl
import streamlit as st

from genizah_mart.api.base import SCHEMA_ERRORS
from genizah_mart.api.shared import CLASSIFIERS, LEARNERS, RULES_WITH_SQL, SUBSETS
from genizah_mart.web import data, frame, graphs, naming, show, words

_OPERATORS = {"<=": "≤", ">=": "≥", "=": "is", "!=": "is not"}


def explore(run_id: int) -> None:
    models = data.load("study/models", run_id=run_id).to_dicts()
    if not models:
        frame.stop("stored model in this study", "study")
    by_id = {f"{m['classifier']}.{m['subset']}": m for m in models}
    names = {i: f"{CLASSIFIERS[m['classifier']]}: {SUBSETS[m['subset']]}" for i, m in by_id.items()}
    model = by_id[show.select("Model", names, "model")]
    key = {"run_id": run_id, "classifier": model["classifier"], "subset": model["subset"]}
    rules, tests = data.load("study/rules", **key), defaultdict(list)
    for test in data.load("study/rule_conditions", **key).iter_rows(named=True):
        tests[test["rule_number"]].append(test)
    if LEARNERS[model["classifier"]].form == "tree":
        _draw(data.load("study/tree_nodes", **key))
        order = "Each leaf is a rule. Those that say “join” come first, largest first."
        listed = rules.sort("predicts_join", "covered", descending=True, maintain_order=True)
    else:
        order = "The first rule that fits a pair decides it."
        listed = rules
    listed = listed.head(RULES_WITH_SQL)
    st.subheader(words.part(listed.height, rules.height, "rule"), anchor=False)
    if tests:
        when = [
            " and ".join(map(_in_words, tests[n])) or "Any other pair"
            for n in listed["rule_number"]
        ]
    else:  # A study may have stored only its text.
        when = listed["rule"].to_list()
    rule = show.pick_row(
        naming.in_words(listed).with_columns(words=pl.Series(when)),
        {
            "rule_number": "Rule",
            "predicts_join": "Says",
            "covered": ("Training pairs", "count"),
            "share_right": ("Right", "share"),
            "words": ("When", "wide"),
        },
        "rule_number",
        key="rule",
    )
    st.caption(order)
    _covered(rule, [test["feature"] for test in tests[rule["rule_number"]]])
    with st.expander(
        "The whole model as WEKA prints it, in inches", expanded=not any(tests.values())
    ):
        st.code(model["model_text"], language=None, height=400)


def _draw(nodes: pl.DataFrame) -> None:
    if nodes.is_empty():
        return
    depth = int(show.number("levels", 1, 6) or 3)
    st.slider("Levels to draw", 1, 6, width=300, **show.bound("levels", depth))
    top = nodes.filter(pl.col("depth") <= depth)
    labels = ["All training pairs", *map(_in_words, top[1:].iter_rows(named=True))]
    drawing = graphs.tree(top.with_columns(words=pl.Series(labels)))
    st.graphviz_chart(drawing, alt="The top of the decision tree")
    st.caption("Follow the tests from left to right. In a blue box most training pairs are joins.")


def _in_words(test: data.Row) -> str:
    """A row of `rule_conditions` or `tree_nodes`, in words and centimetres."""
    about, operator = words.feature(test["feature"]), test["operator"]
    if test["level"] is not None:
        return f"{about.label} {_OPERATORS[operator]} {words.level(test['feature'], test['level'])}"
    if about.is_yes_no:
        return f"{about.label} is {'yes' if '>' in operator else 'no'}"
    amount = f"{round(test['threshold'] * about.scale, 3):g} {about.unit}".strip()
    return f"{about.label} {_OPERATORS.get(operator, operator)} {amount}"


def _covered(rule: data.Row, tested: list[str]) -> None:
    st.subheader(f"The pairs that rule {rule['rule_number']} covers", anchor=False)
    st.text(f"{rule['words']}  ⇒  {rule['predicts_join']}")
    try:
        pairs = data.load("study/covered_pairs", condition=rule["condition_sql"])
    except SCHEMA_ERRORS:
        frame.stop("study of the features that the mart now has", "study")
    features = [name for name in dict.fromkeys(tested) if name in pairs]
    if pairs.is_empty():
        st.info("No pair in the mart fits this rule.")
    else:
        show.table(*naming.pair_table(pairs, features))
        st.caption(
            f"It covers {words.counted(pairs['n_pairs'][0], 'pair')} of the whole mart, with "
            f"{words.counted(pairs['n_joins'][0], 'join')} among them. "
            f"The table shows {pairs.height:,}."
        )
    if features:
        gap = data.load_row(
            "study/undecided_pairs", condition=rule["condition_sql"], features=features
        )
        if gap["n_pairs"]:
            st.caption(
                f"That leaves out {words.counted(gap['n_pairs'], 'pair')} for which a feature that "
                "it tests is missing. C4.5 and PART count a share of each such pair under every "
                "branch that it might take, so their training counts can be higher."
            )
