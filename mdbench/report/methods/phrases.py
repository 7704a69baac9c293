"""Components in words. One that has no words here is given by its name and its summary."""

from collections.abc import Mapping
from typing import Any

from mdbench.report.explanations import joined
from mdbench.report.settings import parameters_of, value_text

Entry = Mapping[str, Any]
"""A component's name and parameters, as the manifest has them."""

_IN_TURN = "and each fold was held out in turn"
_PROTOCOLS = {
    "kfold": f"the known pairs were dealt at random into {{folds}} folds, {_IN_TURN}",
    "holdout": "a random {fraction} of the known pairs was held out",
    "kfold-holdout": "a random {fraction} of the known pairs was set aside as a test set",
    "loocv": "each known pair was held out in turn, and the ranks were pooled",
    "by-paper": "the papers were dealt at random into {folds} folds, and the pairs that only one "
    "fold's papers report were held out in turn",
    "new-disease": f"the diseases were dealt into {{folds}} folds, {_IN_TURN} with all its pairs",
    "new-mirna": f"the miRNAs were dealt into {{folds}} folds, {_IN_TURN} with all its pairs",
    "new-both": "miRNAs and diseases were each dealt into {folds} folds, a fold of each was held "
    "out at a time, and the pairs between the two were tested",
    "temporal": "methods were trained on earlier papers and tested on the new pairs of later ones",
    "external": "methods were trained on every known pair and tested on the new pairs of {test}",
    "official": "the dataset's own test pairs were scored against its own negatives",
    "imported": "the splits were those exported earlier to {path}",
}
_PARTS = {
    "folds": "and the rest was cross-validated in {folds} folds, which these figures describe",
    "test": "on which a fit to all of the rest was tested",
}
SIMILARITIES = {
    "functional": "functional similarity",
    "gip": "the Gaussian interaction profile kernel",
    "semantic": "semantic similarity",
    "mesh": "MeSH semantic similarity",
    "sequence": "sequence similarity",
    "expression": "correlation of expression",
    "family": "family membership",
    "cluster": "genomic cluster membership",
    "targets": "shared target genes",
    "cosine": "the cosine of association profiles",
    "jaccard": "the Jaccard index of association profiles",
}
_METRICS = {
    "auc": "the area under the ROC curve",
    "ap": "average precision",
    "ap-all": "average precision with held-out pairs weighted up to all known pairs",
    "disease-auc": "the area under the ROC curve",
    "disease-ap": "average precision",
    "mirna-auc": "the area under the ROC curve",
    "mirna-ap": "average precision",
    "matched-auc": "the area under the ROC curve among a disease's miRNAs that have equally many "
    "training pairs, for which popularity alone gives 0.5",
    "aupr-trapezoid": "the trapezoid area under the precision-recall curve",
    "hits": "hits in the top {k}",
    "precision": "precision in the top {k}",
    "recall": "recall in the top {k}",
    "ndcg": "normalised discounted cumulative gain in the top {k}",
    "mrr": "mean reciprocal rank",
}
_SIDES = {"disease": "disease", "mirna": "miRNA"}


class _Values(dict[str, str]):
    def __missing__(self, key: str) -> str:
        return "some"


def protocol_phrase(entry: Entry, summary: str) -> str:
    """A clause that says what was held out."""
    name, given = entry["name"], parameters_of(entry)
    if name not in _PROTOCOLS:
        about = f" ({_clause(summary)})" if summary else ""
        settings = f", with {settings_phrase(given)}" if given else ""
        return f"the splits were made by the protocol {name}{about}{settings}"
    values = _Values({key: _named(value) for key, value in given.items()})
    if "fraction" in given:
        values["fraction"] = f"{given['fraction'] * 100:g}%"
    if chosen := given.get("diseases") or given.get("mirnas"):
        return f"every pair of {joined(chosen)} was held out, one name at a time"
    clauses = [_PROTOCOLS[name].format_map(values)]
    if given.get("part") in _PARTS:
        clauses.append(_PARTS[given["part"]].format_map(values))
    if name == "temporal":
        clauses = [_temporal(given)]
    if "sample" in given:
        clauses = [clauses[0].replace("known pair", f"of {given['sample']:,} random known pairs")]
    if given.get("part") != "test":
        if given.get("within") == "disease":
            clauses.append("with each disease's pairs spread evenly over the folds")
        if given.get("repeats", 1) > 1:
            clauses.append(f"in {given['repeats']} repeats")
    return ", ".join(clauses)


def rivals_phrase(entry: Entry) -> str:
    """What held-out pairs were ranked against, or "" if the entry does not say."""
    negatives = entry.get("negatives")
    if entry.get("scope") == "local":
        return "the unknown pairs of their own disease"
    if negatives == "all" or entry.get("scope") == "global":
        return "all eligible unknown pairs"
    return f"a {negatives} sample of the unknown pairs" if negatives else ""


def _temporal(given: Entry) -> str:
    if "later" in given:
        return _PROTOCOLS["external"].format(test=f"a later release, {_named(given['later'])}")
    cuts = given.get("cuts", [0.3, 0.5, 0.75])
    if "pmid" in given:
        pmids = given["pmid"] if isinstance(given["pmid"], list) else [given["pmid"]]
        where = f"after PubMed identifier {joined(list(map(str, pmids)))}"
    elif isinstance(cuts, int):
        where = f"into {cuts + 1} equal parts"
    else:
        where = f"after {joined([f'{share * 100:g}%' for share in cuts])} of them"
    return (
        f"the papers were put in time order and cut {where}; at each cut, methods were trained on "
        "the earlier papers and tested on the new pairs reported up to the next cut or the end"
    )


def metric_phrase(label: str, entry: Entry, summary: str) -> str:
    given = parameters_of(entry)
    if entry["name"] in _METRICS:
        phrase = _METRICS[entry["name"]].format_map(_Values(given))
    else:
        phrase = _clause(summary) or "a figure of the suite's own"
    if given.get("per") in _SIDES:
        phrase += f" within each {_SIDES[given['per']]}"
    limits = [f"at least {given['min_degree']}"] if given.get("min_degree") else []
    limits += [f"at most {given['max_degree']}"] if "max_degree" in given else []
    if limits:
        side = _SIDES[given.get("degree_of", "disease")]
        phrase += f" for {side}s with {joined(limits)} training pairs"
    if given.get("warm"):
        phrase += " without cold pairs"
    return f"{phrase} ({label})"


def settings_phrase(settings: Entry) -> str:
    return joined([f"{name} set to {value_text(value)}" for name, value in settings.items()])


def _named(value: Any) -> str:
    """A dataset's entry stands by its file or its name."""
    if isinstance(value, Mapping):
        value = value.get("path") or value.get("name", value)
    return value_text(value)


def _clause(summary: str) -> str:
    """The first sentence of a component's summary, to stand within another."""
    sentence = summary.split(". ")[0].rstrip(".")
    opens_with_acronym = not sentence[1:2].islower()
    return sentence if opens_with_acronym else sentence[0].lower() + sentence[1:]
