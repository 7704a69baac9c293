# The first suite is the default. `python reports/regenerate.py` runs them all into reports/.
# Suites keep to one seed and to default parameters, so that they share their fits.
# A published figure is written once, under an anchor (&name) if several entries need it.
# Tolerances: 0.005 for auc and 0.02 for average precision, whether or not a figure meets them.
suites:
  hmdd2:
    description: >-
      The seven methods on HMDD v2.0, with and without leaks: the PMFMDA paper's Figures 2 and 3.
    datasets: [hmdd2]
    similarities: [leak-free, published]
    models:
      - pmfmda
      - imipmf
      - rlsmda
      - rwrmda
      - ncpmda
      - cmfmda
      - imcmda
      - {name: rwrmda, label: rwrmda-binary, seeds: binary}
      - &rlsmda-no-inverse {name: rlsmda, label: rlsmda-no-inverse, variant: no-inverse}
      - {name: rwrmda, label: rwrmda-stationary, variant: stationary}
      - {name: ncpmda, label: ncpmda-epsilon, variant: epsilon}
    protocols: [{name: kfold, folds: 5, repeats: 10}]
    expect:
      - &figure2
        {source: "PMFMDA paper, Figure 2", similarity: published, metric: auc, tolerance: 0.005,
         model: pmfmda, value: 0.9187}
      - <<: *figure2
        model: cmfmda
        value: 0.8928
        known-miss: &cmfmda-miss >-
          CMFMDA does better here. The paper gives only two of its settings, and does not say
          whether it smoothed the associations; rank, penalty and smoothing are our choices.
      - &imcmda-auc {<<: *figure2, model: imcmda, value: 0.8372}
      - &ncpmda-auc {<<: *figure2, model: ncpmda-epsilon, value: 0.8792}
      - <<: *ncpmda-auc
        model: ncpmda
        known-miss: &ncpmda-miss >-
          NCPMDA as specified does far better. We infer that the paper ran the epsilon variant.
      - &rlsmda-auc {<<: *figure2, model: rlsmda-no-inverse, value: 0.8333}
      - <<: *rlsmda-auc
        model: rlsmda
        known-miss: &rlsmda-miss >-
          RLSMDA as specified does better. We infer that the paper ran it without its inverse.
      - &rwrmda-auc
        <<: *figure2
        model: rwrmda
        value: 0.8168
        known-miss: &rwrmda-miss >-
          RWRMDA as specified scales each disease's scores to sum to 1, which ranks badly across
          diseases. We infer that the paper ran the stationary variant.
      - {<<: *figure2, model: rwrmda-stationary, value: 0.8168}
      - &figure3
        {source: "PMFMDA paper, Figure 3", similarity: published, metric: ap-all, tolerance: 0.02,
         model: pmfmda, value: 0.3535}
      - {<<: *figure3, model: cmfmda, value: 0.3428, known-miss: *cmfmda-miss}
      - &imcmda-aupr {<<: *figure3, model: imcmda, value: 0.2509}
      - &ncpmda-aupr {<<: *figure3, model: ncpmda-epsilon, value: 0.1176}
      - {<<: *ncpmda-aupr, model: ncpmda, known-miss: *ncpmda-miss}
      - &rlsmda-aupr {<<: *figure3, model: rlsmda-no-inverse, value: 0.1234}
      - {<<: *rlsmda-aupr, model: rlsmda, known-miss: *rlsmda-miss}
      - &rwrmda-aupr {<<: *figure3, model: rwrmda-stationary, value: 0.1369}
      - {<<: *rwrmda-aupr, model: rwrmda, known-miss: *rwrmda-miss}

  ci:
    description: The seven methods on one 5-fold of HMDD v2.0, for the gate.
    datasets: [hmdd2]
    similarities: [leak-free, published]
    models: &seven [pmfmda, imipmf, rlsmda, rwrmda, ncpmda, cmfmda, imcmda]
    protocols: [kfold]
    expect: [*figure2, *figure3, *imcmda-auc, *imcmda-aupr]

  loocv:
    description: Full leave-one-out of the seven methods on HMDD v2.0, global and local.
    datasets: [hmdd2]
    models: *seven
    protocols:
      - {name: loocv, label: loocv}
      - {name: loocv, label: loocv-local, scope: local}
    metrics: [auc, disease-auc]

  loocv-published:
    description: Full leave-one-out of PMFMDA as its paper ran it.
    datasets: [hmdd2]
    similarities: [published]
    models: [pmfmda]
    protocols: [loocv]
    metrics: [auc, disease-auc]
    expect:
      - {<<: *figure2, source: "PMFMDA paper, Figure 2, leave-one-out", value: 0.9237}

  pmfmda-tables1-2:
    description: The PMFMDA paper's Tables 1 and 2, in which each of eight diseases is new in turn.
    datasets: [hmdd2]
    similarities: [leak-free, published]
    models: [pmfmda, imcmda, cmfmda, ncpmda, rlsmda, *rlsmda-no-inverse]
    protocols:
      - name: new-disease
        diseases:
          - Melanoma
          - Breast Neoplasms
          - Colorectal Neoplasms
          - Glioblastoma
          - Heart Failure
          - Prostatic Neoplasms
          - Stomach Neoplasms
          - Urinary Bladder Neoplasms
    metrics:
      - ap
      - auc
      - {name: hits, k: 20}
      - {name: hits, k: 40}
      - {name: hits, k: 60}
      - {name: hits, k: 80}
      - {name: hits, k: 100}
    expect:
      - &table1 {<<: *figure3, source: "PMFMDA paper, Table 1", metric: ap, value: 0.6687}
      - {<<: *table1, model: imcmda, value: 0.6237}
      # The means of CMFMDA and RLSMDA agree by chance: half or more of their diseases miss, so the
      # record does not count them as reproduced.
      - {<<: *table1, model: cmfmda, value: 0.5091}
      - <<: *table1
        model: ncpmda
        value: 0.6121
        known-miss: >-
          The paper's figures come from the epsilon variant with other similarities and another
          rule for the area, which the record's next section redoes.
      - &rlsmda-new {<<: *table1, model: rlsmda, value: 0.5761}
      - <<: *rlsmda-new
        model: rlsmda-no-inverse
        known-miss: >-
          This variant does much better on new diseases than published, so Table 1 does not
          support the inference from Figures 2 and 3.

  pmfmda-table3:
    description: >-
      The PMFMDA paper's Table 3 on OTHER DATA: mndr-subset is not the paper's MNDR v2.0, so the
      figures cannot be compared.
    datasets: [mndr-subset]
    similarities: [published]
    models: [pmfmda, cmfmda, imcmda, ncpmda, rlsmda, rwrmda]
    protocols: [kfold]

  pmfmda-table4:
    description: The PMFMDA paper's Table 4, a grid of its penalties. No point is a tuned result.
    datasets: [hmdd2]
    similarities: [published]
    models:
      - name: pmfmda
        grid: {"lambda_1,lambda_2": [1, 0.1, 0.01], "lambda_u,lambda_v": [1, 0.1, 0.01]}
    protocols: [kfold]
    metrics: [auc, ap-all]
    expect:
      - &table4
        {<<: *figure2, source: "PMFMDA paper, Table 4",
         model: "pmfmda[lambda_1=0.01, lambda_u=1]", value: 0.9185}
      - {<<: *table4, model: "pmfmda[lambda_1=0.01, lambda_u=0.1]", value: 0.9032}
      - {<<: *table4, model: "pmfmda[lambda_1=0.1, lambda_u=1]", value: 0.9040}
      - &unconverged
        <<: *table4
        model: "pmfmda[lambda_1=0.01, lambda_u=0.01]"
        value: 0.8692
        known-miss: >-
          The stopping point, it seems. Where the similarity weight is as large as the penalty, the
          updates have not settled after 999 sweeps, so the figure depends on the start and on
          the number of sweeps, and the paper gives neither.
      - {<<: *unconverged, model: "pmfmda[lambda_1=0.1, lambda_u=0.1]", value: 0.8507}
      - {<<: *unconverged, model: "pmfmda[lambda_1=0.1, lambda_u=0.01]", value: 0.8381}
      - {<<: *unconverged, model: "pmfmda[lambda_1=1, lambda_u=1]", value: 0.7905}
      - {<<: *unconverged, model: "pmfmda[lambda_1=1, lambda_u=0.1]", value: 0.7728}
      - {<<: *unconverged, model: "pmfmda[lambda_1=1, lambda_u=0.01]", value: 0.7588}

  pmfmda-figure4:
    description: The PMFMDA paper's Figure 4, with and without similarities.
    datasets: [hmdd2]
    similarities: [leak-free, published]
    models:
      - pmfmda
      - {name: pmfmda, label: pmfmda-no-similarities, lambda_1: 0, lambda_2: 0}
    protocols: [kfold]

  chen:
    description: >-
      Three figures from Chen's group, with the supplied similarities and their gaps left at 0.
    datasets: [hmdd2]
    similarities:
      - {name: unfilled, all-pairs: true, mirna: {name: functional, supplied: true}, disease: semantic}
    models:
      - {name: rwrmda, restart: 0.2}
      - rlsmda
      - {name: hdmp, groups: false}
    protocols: [{name: kfold, folds: 5, repeats: 10}, {name: loocv, label: loocv-local, scope: local}]
    metrics: [auc]
    expect:
      - {source: "An abstract: local leave-one-out", model: rwrmda, protocol: loocv-local,
         metric: auc, value: 0.7891, tolerance: 0.005}
      - &recalled {source: "Recalled, and not checked against a paper: 5-fold", model: rlsmda,
                   protocol: kfold, metric: auc, value: 0.8569, tolerance: 0.005}
      - {<<: *recalled, model: hdmp, value: 0.8342}

  imipmf-figure3:
    description: >-
      The IMIPMF paper's Figure 3a, on our own merger of its three databases, which is not its
      matrix.
    datasets: [merged]
    models: &nine [imipmf, imcmda, amvml, pmamca, grnmf, wbsmda, rwrmda, rlsmda, hdmp]
    protocols: [kfold]

  imipmf-loocv:
    description: The IMIPMF paper's Figure 3b, on merged, from a sample of the pairs.
    datasets: [merged]
    models: *nine
    protocols: [{name: loocv, label: loocv, sample: 200}]
    metrics: [auc]

  imipmf-figure4:
    description: The IMIPMF paper's Figure 4 on merged, with and without its constraint.
    datasets: [merged]
    models: [imipmf, {name: imipmf, label: imipmf-plain, variant: plain}]
    protocols: [kfold]

  imipmf-few-pairs:
    description: >-
      The IMIPMF paper's claim that its constraint helps miRNAs with few pairs, with all pairs
      fitted and with only the known ones.
    datasets: [hmdd2, merged]
    models:
      - imipmf
      - {name: imipmf, label: imipmf-plain, variant: plain}
      - &known-only {name: imipmf, label: known-only, weights: reversed, weight_floor: 0}
      - {<<: *known-only, label: known-only-plain, variant: plain}
    protocols: [kfold]
    metrics: [{name: auc, label: few-pairs, degree-of: mirna, min-degree: 1, max-degree: 3}, auc]

  datasets:
    description: The seven methods on three other datasets.
    datasets: [hmdd3.2, mndr-subset, merged]
    models: *seven
    protocols: [kfold]

  board-hmdd2:
    description: >-
      Every method on HMDD v2.0. A label that ends in -tuned chose its parameters on validation
      pairs, and one that ends in -early is a network that stops on them.
    datasets: [hmdd2]
    models:
      [mdstack, pmfmda, imipmf, rlsmda, rwrmda, ncpmda, cmfmda, imcmda, wbsmda, hdmp, grnmf,
       amvml, pmamca, nrlmf, mclpmda, lplns, lfemda, random, nimcgcn, mmgcn, gaemda, agaemd,
       minimda, mkgat, lagcn,
       &nimcgcn-early {name: nimcgcn, label: nimcgcn-early, early_stopping: true},
       &mmgcn-early {name: mmgcn, label: mmgcn-early, early_stopping: true},
       &minimda-early {name: minimda, label: minimda-early, early_stopping: true},
       &mkgat-early {name: mkgat, label: mkgat-early, early_stopping: true},
       {name: pmfmda, label: pmfmda-tuned, tune: true},
       {name: imipmf, label: imipmf-tuned, tune: true},
       {name: rlsmda, label: rlsmda-tuned, tune: true},
       {name: rwrmda, label: rwrmda-tuned, tune: true},
       {name: ncpmda, label: ncpmda-tuned, tune: true},
       {name: cmfmda, label: cmfmda-tuned, tune: true},
       {name: imcmda, label: imcmda-tuned, tune: true},
       {name: wbsmda, label: wbsmda-tuned, tune: true},
       {name: hdmp, label: hdmp-tuned, tune: true},
       {name: grnmf, label: grnmf-tuned, tune: true},
       {name: amvml, label: amvml-tuned, tune: true},
       {name: pmamca, label: pmamca-tuned, tune: true},
       {name: nrlmf, label: nrlmf-tuned, tune: true},
       {name: mclpmda, label: mclpmda-tuned, tune: true},
       {name: lplns, label: lplns-tuned, tune: true},
       {name: lfemda, label: lfemda-tuned, tune: true}]
    protocols: &three [kfold, by-paper, temporal]
    metrics: &ranking [auc, ap, matched-auc]

  board-hmdd3.2:
    description: >-
      The same on HMDD v3.2, with the three quickest networks. Tuning cuts its validation pairs
      once, where on HMDD v2.0 it has three folds.
    datasets: [hmdd3.2]
    models: &quicker
      [mdstack, pmfmda, imipmf, rlsmda, rwrmda, ncpmda, cmfmda, imcmda, wbsmda, hdmp, grnmf,
       amvml, pmamca, nrlmf, mclpmda, lplns, lfemda, random, nimcgcn, minimda, mkgat,
       {name: pmfmda, label: pmfmda-tuned, tune: &once {folds: 1}},
       {name: imipmf, label: imipmf-tuned, tune: *once},
       {name: rlsmda, label: rlsmda-tuned, tune: *once},
       {name: rwrmda, label: rwrmda-tuned, tune: *once},
       {name: ncpmda, label: ncpmda-tuned, tune: *once},
       {name: cmfmda, label: cmfmda-tuned, tune: *once},
       {name: imcmda, label: imcmda-tuned, tune: *once},
       {name: wbsmda, label: wbsmda-tuned, tune: *once},
       {name: hdmp, label: hdmp-tuned, tune: *once},
       {name: grnmf, label: grnmf-tuned, tune: *once},
       {name: amvml, label: amvml-tuned, tune: *once},
       {name: pmamca, label: pmamca-tuned, tune: *once},
       {name: nrlmf, label: nrlmf-tuned, tune: *once},
       {name: mclpmda, label: mclpmda-tuned, tune: *once},
       {name: lplns, label: lplns-tuned, tune: *once},
       {name: lfemda, label: lfemda-tuned, tune: *once}]
    protocols: *three
    metrics: *ranking

  board-hmdd4-recent:
    description: The same on recent papers, which played no part in the design of any method.
    datasets: [hmdd4-recent]
    models: *quicker
    protocols: *three
    metrics: *ranking

  tuned-for-ap:
    description: The tuned methods of board-hmdd2 again, with their parameters chosen by AP.
    datasets: [hmdd2]
    models:
      - {name: pmfmda, label: pmfmda-tuned-for-ap, tune: &by-ap {metric: ap}}
      - {name: imipmf, label: imipmf-tuned-for-ap, tune: *by-ap}
      - {name: rlsmda, label: rlsmda-tuned-for-ap, tune: *by-ap}
      - {name: rwrmda, label: rwrmda-tuned-for-ap, tune: *by-ap}
      - {name: ncpmda, label: ncpmda-tuned-for-ap, tune: *by-ap}
      - {name: cmfmda, label: cmfmda-tuned-for-ap, tune: *by-ap}
      - {name: imcmda, label: imcmda-tuned-for-ap, tune: *by-ap}
      - {name: wbsmda, label: wbsmda-tuned-for-ap, tune: *by-ap}
      - {name: hdmp, label: hdmp-tuned-for-ap, tune: *by-ap}
      - {name: grnmf, label: grnmf-tuned-for-ap, tune: *by-ap}
      - {name: amvml, label: amvml-tuned-for-ap, tune: *by-ap}
      - {name: pmamca, label: pmamca-tuned-for-ap, tune: *by-ap}
      - {name: nrlmf, label: nrlmf-tuned-for-ap, tune: *by-ap}
      - {name: mclpmda, label: mclpmda-tuned-for-ap, tune: *by-ap}
      - {name: lplns, label: lplns-tuned-for-ap, tune: *by-ap}
      - {name: lfemda, label: lfemda-tuned-for-ap, tune: *by-ap}
    protocols: *three
    metrics: *ranking

  leaks:
    description: What leaks add to each method at its defaults, on random folds of HMDD v2.0.
    datasets: [hmdd2]
    similarities: [leak-free, published]
    models:
      [mdstack, pmfmda, imipmf, rlsmda, rwrmda, ncpmda, cmfmda, imcmda, wbsmda, hdmp, grnmf,
       amvml, pmamca, nrlmf, mclpmda, lplns, lfemda, random, nimcgcn, mmgcn, gaemda, agaemd,
       minimda, mkgat, lagcn, *nimcgcn-early, *mmgcn-early, *minimda-early, *mkgat-early]
    protocols: [kfold]

  papers:
    description: >-
      Random folds beside unseen papers on HMDD v2.0, for mdstack, the seven methods and LPLNS.
    datasets: [hmdd2]
    models: [mdstack, pmfmda, imipmf, rlsmda, rwrmda, ncpmda, cmfmda, imcmda, lplns]
    protocols: [{name: kfold, folds: 5, repeats: 10}, {name: by-paper, folds: 5, repeats: 10}]
    metrics: [ap, auc, matched-auc]

  mdstack-elsewhere:
    description: mdstack beside the strongest other methods, under random folds of four other datasets.
    datasets: [mndr-subset, hmdd4-subset, lncrna-disease, yamanishi-gpcr]
    models: [mdstack, pmfmda, mclpmda, lplns]
    protocols: [kfold]
    metrics: [auc, ap]

  mdstack-ablation-papers:
    description: mdstack without some of its features, where papers are held out.
    datasets: [hmdd3.2]
    models: &ablations
      - mdstack
      - {name: mdstack, label: no-reports, without: [reports]}
      - {name: mdstack, label: no-profiles, without: [profiles]}
      - {name: mdstack, label: no-targets, without: [targets]}
      - name: mdstack
        label: no-side-data
        without: [mirna-names, disease-names, disease-text, family, cluster, sequence, targets,
                  expression, semantic, mesh, recipe]
    protocols: [by-paper, temporal]
    metrics: *ranking

  mdstack-ablation-pairs:
    description: The same, where pairs or whole diseases and miRNAs are held out.
    datasets: [hmdd2]
    models: *ablations
    protocols: [kfold, new-disease, new-mirna]
    metrics: *ranking

  unseen:
    description: >-
      Every method but the networks on new diseases, on new miRNAs, and on pairs found after
      HMDD v2.0.
    datasets: [hmdd2]
    models: &classical
      [mdstack, pmfmda, imipmf, rlsmda, rwrmda, ncpmda, cmfmda, imcmda, wbsmda, hdmp, grnmf, amvml,
       pmamca, nrlmf, mclpmda, lplns, lfemda, random]
    protocols: [new-disease, new-mirna, {name: temporal, later: huang2019}]
    metrics: [ap, auc, disease-auc]

  timely:
    description: The Timely-MDA benchmark, on its own split by year and its own negatives.
    datasets: [timely]
    models: [mdstack, pmfmda, ncpmda]
    protocols: [official]
    metrics: [auc, ap]

  case-studies:
    description: The case studies and follow-up analyses of both papers.
    analyses:
      - &table5
        name: case-study
        label: pmfmda-table5
        dataset: hmdd2
        model: pmfmda
        similarity: published
        diseases: [Esophageal Neoplasms, Breast Neoplasms, Lung Neoplasms]
        top: 10
        sources: [dbdemc, mircancer]
      - {<<: *table5, label: degree-table5, model: degree, similarity: leak-free}
      - {<<: *table5, name: network, label: pmfmda-figure5, top: 20}
      - &imipmf-tables
        name: case-study
        label: imipmf-tables2-3
        dataset: merged
        model: imipmf
        diseases: [Breast Neoplasms, Lung Neoplasms, Colonic Neoplasms]
        top: 50
        include_known: true
      - <<: *imipmf-tables
        label: imipmf-hidden
        diseases: [Breast Neoplasms, Lung Neoplasms]
        hide_mirnas: [hsa-mir-155, hsa-let-7d, hsa-mir-146a, hsa-mir-133b]
      - name: case-study
        label: imipmf-new-candidates
        dataset: merged
        model: imipmf
        diseases: &six
          [Esophageal Neoplasms, Breast Neoplasms, Lung Neoplasms, Colonic Neoplasms,
           Brain Neoplasms, Kidney Neoplasms]
        top: 10
      - {name: case-study, label: mdstack, dataset: hmdd2, model: mdstack, diseases: *six, top: 50}
      - <<: *imipmf-tables
        name: survival
        label: imipmf-figure5
        diseases: [Breast Neoplasms]
        # The figure's caption names the first four; the text names the first two and the last two.
        mirnas: [hsa-mir-148a, hsa-mir-133b, hsa-mir-130a, hsa-let-7e, hsa-mir-125b, hsa-mir-125a]
        curves: 6
      - {<<: *imipmf-tables, name: enrichment, label: imipmf-enrichment,
         diseases: [Breast Neoplasms, Lung Neoplasms]}
      - {name: tsne, label: imipmf-figure6, dataset: merged, model: imipmf,
         diseases: [Breast Neoplasms, Lung Neoplasms]}
