from mdbench import Model, hookimpl


class TwoStep(Model):
    name = "two-step"
    needs = ()

    def score(self, train):
        known = train.associations  # Count miRNA-disease-miRNA-disease paths; discount hubs.
        return known @ (known / known.sum(axis=0).clip(min=1)).T @ known


@hookimpl
def mdbench_models():
    return [TwoStep]
