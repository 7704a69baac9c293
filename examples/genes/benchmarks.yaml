plugins: [gene_network.py]
suites:
  genes:
    datasets: [hmdd2]
    models: [gene-network]
    protocols: [by-paper]
    metrics: [auc, ap]
