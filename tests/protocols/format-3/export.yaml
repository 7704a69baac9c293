suites:
  export:
    datasets: [{name: file, path: pairs.csv}]
    models: [degree]
    protocols: [{name: kfold, folds: 2}]
