"""What a model knows beyond popularity."""

from mdbench import Influence, Metric, Ranks, Skip


class MatchedAuc(Metric):
    """AUC against the same disease's candidates whose miRNA has as many training pairs.

    It is averaged over the held-out pairs that have such a candidate. Popularity alone scores 0.5.
    """

    name = "matched-auc"
    title = "Matched AUC"

    def methods_phrase(self) -> str:
        return (
            "the area under the ROC curve among a disease's miRNAs that have equally many training "
            "pairs, for which popularity alone gives 0.5"
        )

    def measure(self, ranks: Ranks) -> float:
        if not ranks.mirna_degree.any():
            # Such miRNAs would all be matched with each other, however well studied they are.
            raise Skip("no tested miRNA has a training pair, so there is nothing to match them on")
        lists = ranks.standings("matched")
        return lists.mean(lists.candidates.share_below())

    def influence(self, ranks: Ranks) -> Influence:
        lists = ranks.standings("matched")
        share = lists.candidates.share_below()
        return Influence(lists, share, slope=share - 1, bounds=(0, 1))
