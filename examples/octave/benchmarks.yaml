plugins: [twin.py]
suites:
  octave:
    datasets: [simulated]
    models:
      - name: command
        label: propagate-octave
        run: [octave-cli, --norc, --no-history, propagate.m]
        format: mat
        orientation: disease-by-mirna
        index_base: 1
        settings: {alpha: 0.4}
        cold_start: [disease, mirna]
        deterministic: true
      - {name: propagate-python, alpha: 0.4}
    protocols: [{name: kfold, folds: 3}]
    metrics: [auc, ap, disease-auc]
