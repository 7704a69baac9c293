# `make demo` runs this. It needs no download: the data is simulated.
suites:
  demo:
    datasets: [simulated]
    similarities: [leak-free, published]
    models: [pmfmda, imipmf, rlsmda, rwrmda, ncpmda, cmfmda, imcmda]
    protocols:
      - {name: kfold, folds: 5, repeats: 2}
