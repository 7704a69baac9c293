suites:
  export:
    datasets: [{name: file, path: pairs.csv}]
    models: [degree]
    protocols:
      - {name: kfold, folds: 2}
      - {name: new-disease, folds: 2, negatives: "1:1"}
      - {name: loocv, sample: 12, block: 12}
