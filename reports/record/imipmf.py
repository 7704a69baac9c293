"""The tables and figures of the IMIPMF paper."""

from record.claims import PUBLISHED, counts_table, leads, picture
from record.section import NOT_COMPARABLE, Finding, Section, held
from record.stored import Stored, study_path

PAPER = PUBLISHED["imipmf"]
CAUSES = PAPER["causes"]
SIGNIFICANCE = 0.05


def figure3a(section: Section, stored: Stored) -> None:
    _comparison(section, stored, "imipmf-figure3", {"imipmf": PAPER["auc"]["constrained"]})


def figure3b(section: Section, stored: Stored) -> None:
    section.say("Only a sample of the pairs is left out, so see the intervals in the report.")
    _comparison(section, stored, "imipmf-loocv", {"imipmf": PAPER["auc"]["leave-one-out"]})


def figure4(section: Section, stored: Stored) -> None:
    published = {"imipmf": PAPER["auc"]["constrained"], "imipmf-plain": PAPER["auc"]["plain"]}
    _comparison(section, stored, "imipmf-figure4", published)


def _comparison(section: Section, stored: Stored, suite: str, published: dict[str, float]) -> None:
    means = stored.means(suite, "auc", "leak-free")
    floor = means.pop("degree")
    figures = [
        Finding(
            f"{model}, auc",
            published.get(model, "not in the text"),
            value,
            NOT_COMPARABLE,
            CAUSES["data"],
        )
        for model, value in means.items()
    ]
    if rivals := [model for model in means if model != "imipmf"]:
        figures.append(leads("imipmf", rivals, means, "auc", CAUSES["lead"]))
    section.findings(figures)
    section.say(f"`degree`, which only counts pairs, has auc {floor:.4f}.")


def few_pairs(section: Section, stored: Stored) -> None:
    section.say(
        "The AUC of held-out pairs whose miRNA has one to three training pairs, with the "
        "constraint and without it. The paper's section 2.2.1 fits only the known pairs, and its "
        "other sections fit all. The claim holds where the constraint gains over 0.005."
    )
    rows = stored.results("imipmf-few-pairs").table.query("metric == 'few-pairs'")
    findings = []
    for dataset, own in rows.groupby("dataset"):
        auc = own.set_index("model")["mean"]
        for model, fitted in (("known-only", "known pairs"), ("imipmf", "all pairs")):
            constrained, plain = auc[model], auc[f"{model}-plain"]
            findings.append(
                Finding(
                    f"{dataset}, {fitted} fitted",
                    "the constraint helps",
                    f"{constrained:.3f} against {plain:.3f}; degree has {auc['degree']:.3f}",
                    held(constrained > plain + 0.005),
                    CAUSES["constraint"],
                )
            )
    section.findings(findings)


def tables2_3(section: Section, stored: Stored) -> None:
    counts = stored.study("imipmf-tables2-3", "counts")
    listed = counts.groupby("query")["found"].sum()
    section.findings(
        [
            Finding(
                f"{disease}: of the top 50, in a database",
                published,
                listed[disease],
                NOT_COMPARABLE,
                CAUSES["tables"],
            )
            for disease, published in PAPER["in-databases"].items()
        ]
    )
    counts_table(section, counts, "imipmf")


def new_candidates(section: Section, stored: Stored) -> None:
    section.say(
        "The paper says that it ranked brain and kidney cancer too, but its text gives no figure. "
        "These are the [top ten new candidates]"
        f"({study_path('imipmf-new-candidates', 'candidates.csv')})."
    )
    section.marks[NOT_COMPARABLE] += 1
    counts_table(section, stored.study("imipmf-new-candidates", "counts"), "imipmf")


def hidden_labels(section: Section, stored: Stored) -> None:
    ranks = stored.study("imipmf-hidden", "withheld").to_dict("records")
    top = PAPER["hidden"]["top"]
    section.say(f"The paper gives no ranks. We read its claim as a place in the top {top}.")
    section.findings(
        [
            Finding(
                f"{row['mirna']} for {row['disease']}",
                "still predicted",
                f"rank {row['rank']} of {row['of']}",
                held(row["rank"] <= top),
                CAUSES["hidden"],
            )
            for row in ranks
            if row["mirna"] in PAPER["hidden"][row["disease"]]
        ]
    )


def enrichment(section: Section, stored: Stored) -> None:
    tests = stored.study("imipmf-enrichment", "enrichment")
    strong = tests[tests["q"] < SIGNIFICANCE]
    kinds = ", ".join(f"{count} {kind}" for kind, count in strong["kind"].value_counts().items())
    measured = f"sets enriched in the two top 50s: {kinds or 'none'}"
    published = "miR-127 has a role in breast cancer"
    section.findings(
        [Finding("enrichment", published, measured, NOT_COMPARABLE, CAUSES["enrichment"])]
    )
    picture(section, "imipmf-enrichment", "enrichment", "The strongest sets")


def figure5(section: Section, stored: Stored) -> None:
    tests = stored.study("imipmf-figure5", "survival").to_dict("records")
    limit = PAPER["survival"]["p"]
    named = stored.suite("case-studies").analyses["imipmf-figure5"].parameters()["mirnas"]
    section.findings(
        [
            Finding(
                f"{row['mirna']}, log-rank test",
                f"p < {limit}",
                f"p = {row['p']:.2g}, q = {row['q']:.2g}",
                held(row["p"] < limit),
                CAUSES["survival"],
            )
            for row in tests
            if row["mirna"] in named
        ]
    )
    picture(section, "imipmf-figure5", "survival", "Kaplan-Meier curves")


def figure6(section: Section, stored: Stored) -> None:
    (test,) = stored.study("imipmf-figure6", "agreement").to_dict("records")
    one, other = PAPER["neighbours"]
    neighbours = stored.study("imipmf-figure6", "neighbours").groupby("disease")["neighbour"]
    nearest = list(neighbours.get_group(one))
    section.findings(
        [
            Finding(
                "neighbours that share a category",
                "categories group together",
                f"{test['agreement']:.0%}; by chance {test['chance']:.0%} (p = {test['p']:.3f})",
                held(test["p"] < SIGNIFICANCE and test["agreement"] > test["chance"]),
            ),
            Finding(
                f"nearest to {one}",
                other,
                "; ".join(nearest),
                held(other in nearest),
                CAUSES["data"],
            ),
        ]
    )
    picture(section, "imipmf-figure6", "tsne", "t-SNE of the disease factors")


ITEMS = (
    ("Figure 3a: 5-fold AUC", "imipmf-figure3", figure3a),
    ("Figure 3b: leave-one-out AUC", "imipmf-loocv", figure3b),
    ("Figure 4: without the constraint", "imipmf-figure4", figure4),
    ("miRNAs with few pairs", "imipmf-few-pairs", few_pairs),
    ("Tables 2 and 3: top 50 for breast, lung and colon", "case-studies", tables2_3),
    ("Section 4: brain and kidney", "case-studies", new_candidates),
    ("Section 3.2: miRNAs with their labels removed", "case-studies", hidden_labels),
    ("Section 3.2.2: enrichment", "case-studies", enrichment),
    ("Figure 5: survival", "case-studies", figure5),
    ("Figure 6: t-SNE", "case-studies", figure6),
)
