plugins: [two_step.py]
suites:
  local:
    datasets: [simulated]
    models: [pmfmda, two-step]
    protocols: [{name: kfold, folds: 5}]
    metrics: [auc, ap]
