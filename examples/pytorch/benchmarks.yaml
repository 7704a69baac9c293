# First, in this folder: python -m venv .venv && .venv/bin/pip install -r requirements.txt
suites:
  pytorch:
    datasets: [simulated]
    models:
      - pmfmda
      - name: command
        label: graph-network
        run: [.venv/bin/python, graph_network.py]
        include: [requirements.txt]   # so that a change of environment is a change of cache key
        format: npy
        returns: pairs
        settings: {width: 16, epochs: 100}
        environment: {OMP_NUM_THREADS: "1"}
    protocols: [{name: kfold, folds: 3}]
    metrics: [auc, ap]
