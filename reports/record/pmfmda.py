"""The tables and figures of the PMFMDA paper."""

from collections.abc import Callable

import pandas as pd

from mdbench import markdown_text
from record import ncpmda_table1
from record.claims import (
    PUBLISHED,
    counts_table,
    expected,
    floor_and_leaks,
    leads,
    picture,
)
from record.section import BY_VARIANT, MISSED, NOT_COMPARABLE, Finding, Section, held, table
from record.stored import NotRun, Stored

PAPER = PUBLISHED["pmfmda"]
CAUSES = PAPER["causes"]
RIVALS = ("cmfmda", "imcmda", "ncpmda", "rlsmda", "rwrmda")
NEW_DISEASES = "pmfmda-tables1-2"
NCPMDA_ROWS = {row: PAPER["table1"]["ncpmda-ran"].get(row, row) for row in PAPER["table1"]["ap"]}
"""For each row of Table 1, the disease on which NCPMDA gives that row's figure, if another."""


def figure2(section: Section, stored: Stored) -> None:
    _cross_validation(section, stored, "Figure 2", "auc")


def figure3(section: Section, stored: Stored) -> None:
    section.say(
        "The paper's AUPR is compared with `ap-all`. That is an inference from its scale: it "
        "behaves as if the pairs of all five folds met one copy of the unknown pairs."
    )
    _cross_validation(section, stored, "Figure 3", "ap-all")


def _cross_validation(section: Section, stored: Stored, figure: str, metric: str) -> None:
    means = stored.means("hmdd2", metric, "published")
    first = leads("pmfmda", RIVALS, means, metric, CAUSES["lead"])
    section.findings([*expected(stored, "hmdd2", figure), first])
    section.say(floor_and_leaks(stored, "hmdd2", metric))


def leave_one_out(section: Section, stored: Stored) -> None:
    section.findings(expected(stored, "loocv-published", "leave-one-out"))
    section.say(
        "The paper's text gives no leave-one-out figure for the other methods. "
        "The `loocv` suite has all of them, without leaks."
    )


def table1(section: Section, stored: Stored) -> None:
    published, measured = PAPER["table1"], _per_disease(stored)
    models = published["models"]
    means = stored.means(NEW_DISEASES, "ap", "published")
    first = leads("pmfmda", models[1:], means, "ap")

    def judged_by_its_rows(mean: Finding) -> Finding:
        """A mean can agree by chance, so it counts only if most of its diseases agree too."""
        model = mean.what.removesuffix(", ap")
        if model not in models or mean.mark == MISSED:
            return mean
        misses = sum(
            abs(values[models.index(model)] - measured(model, "ap", disease))
            > published["tolerance"]
            for disease, values in published["ap"].items()
        )
        if misses < len(published["ap"]) / 2:
            return mean
        cause = f"The mean agrees, but by chance: {misses} of its {len(published['ap'])} rows miss."
        return mean._replace(mark=MISSED, cause=cause)

    section.findings([*map(judged_by_its_rows, expected(stored, NEW_DISEASES, "Table 1")), first])
    section.say(floor_and_leaks(stored, NEW_DISEASES, "ap"))
    rows = [
        [
            disease,
            *(
                section.compared(value, measured(model, "ap", disease), published["tolerance"])
                for model, value in zip(models, values, strict=True)
            ),
        ]
        for disease, values in published["ap"].items()
    ]
    section.say(
        f"By disease, published / measured. Bold is a miss by over {published['tolerance']}."
    )
    section.say(table(["disease", *models], rows))
    section.say(markdown_text(CAUSES["table1"]))


def table1_ncpmda(section: Section, stored: Stored) -> None:
    if not (path := stored.folder / ncpmda_table1.FILE).is_file():
        raise NotRun
    areas, published = pd.read_csv(path).set_index("disease")["area"], PAPER["table1"]
    findings = []
    for row, disease in NCPMDA_ROWS.items():
        value = published["ap"][row][published["models"].index("ncpmda")]
        title = row if row == disease else f"{row}, measured on {disease}"
        mark = BY_VARIANT if round(areas[disease], 4) == value else MISSED
        findings.append(Finding(title, value, float(areas[disease]), mark))
    section.say(PAPER["table1"]["ncpmda-reading"])
    section.findings(findings)


def table2(section: Section, stored: Stored) -> None:
    published, measured = PAPER["table2"], _per_disease(stored)
    tops, share = published["tops"], published["tolerance"]
    rows = [
        [
            disease,
            *(
                section.compared(hits, round(measured("pmfmda", f"hits@{k}", disease)), share * k)
                for k, hits in zip(tops, values, strict=True)
            ),
            f"{measured('degree', f'hits@{tops[-1]}', disease):.0f}",
        ]
        for disease, values in published["hits"].items()
    ]
    section.say(f"Published / measured. Bold is a miss by over {share:.0%} of the list's length.")
    section.say(table(["disease", *(f"top {k}" for k in tops), f"degree, top {tops[-1]}"], rows))
    section.say(markdown_text(CAUSES["table2"]))


def _per_disease(stored: Stored) -> Callable[[str, str, str], float]:
    splits = stored.results(NEW_DISEASES).splits
    rows = splits[splits["similarity"] == "published"].to_dict("records")
    values = {(row["model"], row["metric"], row["split"].strip()): row["value"] for row in rows}

    def measured(model: str, metric: str, disease: str) -> float:
        if (model, metric, disease) not in values:
            raise NotRun
        return float(values[model, metric, disease])

    return measured


def table3(section: Section, stored: Stored) -> None:
    findings = []
    for metric, published in PAPER["table3"].items():
        means = stored.means("pmfmda-table3", metric, "published")
        findings += [
            Finding(
                f"{model}, {metric}",
                value,
                means.get(model, "failed"),
                NOT_COMPARABLE,
                CAUSES["table3"],
            )
            for model, value in published.items()
        ]
    section.findings(findings)


def table4(section: Section, stored: Stored) -> None:
    section.findings(expected(stored, "pmfmda-table4", "Table 4"))


def figure4(section: Section, stored: Stored) -> None:
    means = stored.means("pmfmda-figure4", "auc", "published")
    without = "pmfmda-no-similarities"
    first = leads("pmfmda", [without], means, "auc")
    figures = [
        Finding(f"{model}, auc", "not in the text", means[model], NOT_COMPARABLE)
        for model in ("pmfmda", without)
    ]
    section.findings([first, *figures])


def table5(section: Section, stored: Stored) -> None:
    counts = stored.study("pmfmda-table5", "counts")
    lists = {
        model: stored.study(f"{model}-table5", "candidates").groupby("query")["mirna"].agg(set)
        for model in ("pmfmda", "degree")
    }
    confirmed = dict(zip(counts["query"], counts["found"], strict=True))
    findings, by_degree = [], []
    for disease, published in PAPER["table5"].items():
        names = {f"hsa-{name}" for name in published["mirnas"]}
        shared = len(names & lists["pmfmda"][disease])
        by_degree.append(f"{len(names & lists['degree'][disease])} ({disease})")
        findings += [
            Finding(
                f"{disease}: the paper's candidates in the top ten",
                len(names),
                shared,
                held(shared == len(names)),
                CAUSES["table5"],
            ),
            Finding(
                f"{disease}: confirmed",
                published["confirmed"],
                confirmed[disease],
                NOT_COMPARABLE,
                CAUSES["evidence"],
            ),
        ]
    section.findings(findings)
    section.say(f"Of the paper's candidates, the top ten of `degree` hold {', '.join(by_degree)}.")
    counts_table(section, counts, "pmfmda")


def figure5(section: Section, stored: Stored) -> None:
    edges = stored.study("pmfmda-figure5", "network").groupby("mirna")["disease"].agg(list)
    findings = []
    for mirna, diseases in PAPER["figure5"].items():
        found = edges.get(f"hsa-{mirna}", [])
        mark = held(set(diseases) <= set(found))
        joined = "; ".join(diseases), "; ".join(found) or "none"
        findings.append(Finding(f"{mirna} is in the top 20 of", *joined, mark, CAUSES["table5"]))
    section.findings(findings)
    picture(section, "pmfmda-figure5", "network", "The network of the top 20")


ITEMS = (
    ("Figure 2: 5-fold AUC", "hmdd2", figure2),
    ("Figure 2: leave-one-out AUC", "loocv-published", leave_one_out),
    ("Figure 3: 5-fold AUPR", "hmdd2", figure3),
    ("Table 1: AUPR on new diseases", NEW_DISEASES, table1),
    ("Table 1: NCPMDA as it was run", NEW_DISEASES, table1_ncpmda),
    ("Table 2: hits on new diseases", NEW_DISEASES, table2),
    ("Table 3: MNDR", "pmfmda-table3", table3),
    ("Table 4: penalties", "pmfmda-table4", table4),
    ("Figure 4: without similarities", "pmfmda-figure4", figure4),
    ("Table 5: top ten candidates", "case-studies", table5),
    ("Figure 5: network of candidates", "case-studies", figure5),
)
