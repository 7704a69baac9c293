suites:
  import:
    datasets: [{name: file, path: pairs.csv}]
    models:
      - {name: predictions, label: theirs, splits: splits/file/kfold}
    protocols:
      - {name: imported, path: splits/file/kfold}
    metrics: [auc]
