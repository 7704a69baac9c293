suites:
  classifiers:
    datasets: [{name: simulated, mirnas: 100, diseases: 60}]
    models:
      - {name: classifier, label: logistic}
      - name: classifier
        label: forest
        estimator: sklearn.ensemble.RandomForestClassifier
        settings: {n_estimators: 30, min_samples_leaf: 5}
        features: [degree, neighbours, spectral]
        negative_ratio: 2
    protocols: [{name: kfold, folds: 3}]
    metrics: [auc, ap]
