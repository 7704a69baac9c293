# First, in this folder: pip install .
suites:
  package:
    datasets: [simulated]
    models: [pmfmda, example-low-rank]
    protocols: [{name: kfold, folds: 3}]
    metrics: [auc, example-top-decile]
