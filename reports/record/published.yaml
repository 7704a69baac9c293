# What the two papers report that no `expect` entry of benchmarks.yaml can hold: figures of single
# diseases, figures from data that is not at hand, and claims. No measured figure belongs here.
methods: # Figures and tables are those of the PMFMDA paper, unless another is named.
  PMFMDA:
    confirmed by: Its paper and its authors' program, whose updates reach the same objective (shown).
    met: Figures 2 and 3, leave-one-out, Figure 4's order, Table 1's mean and most of Table 2.
    explained: Six of Table 4's nine depend on where unconverged updates stop (inferred).
    open: Table 5 and Figure 5. Table 3 needs data that is not at hand.
  IMIPMF:
    confirmed by: Equations 5 to 8 of its paper (shown). No program is known.
    met: Its own claim about miRNAs with few pairs, if only known pairs are fitted.
    explained: >-
      The constraint does not help once unknown pairs are fitted too (shown). The paper's matrix
      was cut short (inferred).
    open: Its AUCs, which need that matrix, and its case studies.
  RLSMDA:
    confirmed by: >-
      No program of its authors is known. Two third parties' agree with the variant `no-inverse`
      (shown).
    met: Its own 5-fold AUC, as recalled.
    explained: Figures 2 and 3 come from `no-inverse` (inferred).
    open: Table 1, and its own leave-one-out figures.
  RWRMDA:
    confirmed by: No program of its authors is known. A third party's is the variant `stationary` (shown).
    met: Its own local leave-one-out AUC, as seen in an abstract.
    explained: Figures 2 and 3 come from `stationary` (inferred).
  NCPMDA:
    confirmed by: Third parties' programs agree with it, and with `epsilon`, to 14 decimals (shown).
    explained: Figures 2 and 3, and six of Table 1's eight rows, come from `epsilon` (inferred).
    open: Table 1's heart failure and prostate.
  CMFMDA:
    confirmed by: Two third parties' programs have our updates. They were read, and not run.
    open: Figures 2 and 3, under any of 66 settings, and Table 1.
  IMCMDA:
    confirmed by: Its authors' program, whose updates and defaults it has (shown).
    met: Figures 2 and 3, and Table 1.

chen:
  name: Chen's group
  reference: The papers of RWRMDA, RLSMDA and HDMP are not at hand.
  not-measured: >-
    These runs use the similarities that come with HMDD v2.0, which **leak**, and leave their gaps
    at 0. RLSMDA's leave-one-out figures and WBSMDA's are open.

pmfmda:
  name: PMFMDA
  reference: >-
    Xu et al., "Identifying Potential miRNAs-Disease Associations With Probability Matrix
    Factorization", Frontiers in Genetics 10:1234 (2019).
  not-measured: >-
    Figure 1 is a diagram, and supplementary Table S1 is not at hand, so neither is comparable.
  variants: >-
    The PMFMDA paper's figures for these baselines are missed by the methods as specified, and met
    by RLSMDA without its matrix inverse, NCPMDA with each zero replaced by a tiny number, or RWRMDA
    with a walk that restarts at its last step, and so ranks every disease alike. Each of the three
    is in a third party's program. **That the paper used them is an inference** from matching
    numbers: its baseline code was not seen. Table 1 bears it out for NCPMDA, and not for RLSMDA.
  table1:
    tolerance: 0.02
    ncpmda-reading: >-
      This is the variant `epsilon`, with the supplied functional similarity and the first semantic
      one, both unfilled. The area is by trapezoids over 100 cut-offs that are evenly spaced in
      score, as in a later program of the paper's first author. A figure counts only if all four
      decimals agree. Two agree on another disease than the paper names, so we infer that those
      rows were mislabelled.
    ncpmda-ran: {Stomach Neoplasms: Pancreatic Neoplasms, Urinary Bladder Neoplasms: Prostatic Neoplasms}
    models: [pmfmda, imcmda, cmfmda, ncpmda, rlsmda]
    ap:
      Melanoma: [0.7149, 0.6757, 0.4574, 0.6785, 0.6940]
      Breast Neoplasms: [0.7895, 0.7752, 0.6135, 0.7866, 0.7749]
      Colorectal Neoplasms: [0.6585, 0.6333, 0.4725, 0.5714, 0.5315]
      Glioblastoma: [0.5940, 0.5076, 0.4540, 0.4779, 0.4028]
      Heart Failure: [0.5956, 0.6284, 0.4510, 0.6182, 0.5510]
      Prostatic Neoplasms: [0.6578, 0.5881, 0.5963, 0.5873, 0.5208]
      Stomach Neoplasms: [0.6981, 0.6438, 0.5231, 0.6269, 0.6081]
      Urinary Bladder Neoplasms: [0.6409, 0.5388, 0.5051, 0.5505, 0.5255]
  table2:
    tolerance: 0.05 # of the list's length
    tops: [20, 40, 60, 80, 100]
    hits:
      Breast Neoplasms: [20, 38, 54, 74, 91]
      Colorectal Neoplasms: [17, 30, 45, 58, 70]
      Glioblastoma: [17, 30, 36, 43, 53]
      Heart Failure: [17, 28, 39, 51, 58]
      Melanoma: [19, 35, 51, 63, 77]
      Prostatic Neoplasms: [17, 32, 43, 56, 65]
      Stomach Neoplasms: [15, 32, 49, 63, 79]
      Urinary Bladder Neoplasms: [18, 31, 42, 51, 55]
  table3:
    auc: {pmfmda: 0.9885, cmfmda: 0.9799, imcmda: 0.9171, ncpmda: 0.9480, rlsmda: 0.9358, rwrmda: 0.9055}
    ap-all: {pmfmda: 0.5174, cmfmda: 0.5047, imcmda: 0.3865, ncpmda: 0.2045, rlsmda: 0.2818, rwrmda: 0.1907}
  table5:
    Esophageal Neoplasms:
      confirmed: 10
      mirnas: [mir-17, mir-18a, mir-221, mir-16, mir-19b, mir-1, mir-200b, mir-222, mir-29a, mir-133b]
    Breast Neoplasms:
      confirmed: 9
      mirnas: [mir-142, mir-150, mir-106a, mir-99a, mir-130a, mir-138, mir-15b, mir-192, mir-378a, mir-196b]
    Lung Neoplasms:
      confirmed: 9
      mirnas: [mir-16, mir-15a, mir-106b, mir-195, mir-141, mir-99a, mir-429, mir-302b, mir-130a, mir-296]
  figure5:
    mir-15b: [Breast Neoplasms, Lung Neoplasms]
    mir-130a: [Breast Neoplasms, Lung Neoplasms]
    mir-16: [Esophageal Neoplasms, Lung Neoplasms]
  causes:
    lead: >-
      This baseline, run as specified, does better than the paper reports for it.
    table1: >-
      The paper's text gives IMCMDA another mean than its table; the table's is used. Glioblastoma
      and Stomach Neoplasms have a second column in hmdd2, which is held out with the first here.
      The paper gives neither its baselines' code nor all of their settings.
    table2: >-
      The misses go both ways. They probably come from the order of nearly equal scores, which
      depends on the random start.
    table3: >-
      Other data: the paper's MNDR v2.0 is not at hand, and mndr-subset is smaller and ten times as
      dense.
    table5: >-
      The objective as the paper gives it does not lead to its lists. It fits known pairs only, so
      the top scores lie close together near 1 and their order is fragile. The lists of degree are
      nearer to the paper's. How those were made is not known.
    evidence: >-
      Other candidates and other releases: dbDEMC is at hand only in extracts, and miRCancer is
      that of June 2020.

imipmf:
  name: IMIPMF
  reference: Ha et al., Journal of Biomedical Informatics 102:103358 (2020).
  not-measured: >-
    Figures 1 and 2 are diagrams, and Table 1 lists notation, so none of them is comparable.
    Everything below is measured on `merged`, without leaks. That is not the paper's matrix, so its
    figures are a guide and only its claims are marked reproduced or missed.
  auc: {constrained: 0.891, plain: 0.873, leave-one-out: 0.911}
  in-databases: {Breast Neoplasms: 49, Lung Neoplasms: 49, Colonic Neoplasms: 46}
  hidden:
    top: 50
    Breast Neoplasms: [hsa-mir-155, hsa-let-7d]
    Lung Neoplasms: [hsa-mir-146a, hsa-mir-133b]
  survival: {p: 0.005}
  neighbours: [Breast Neoplasms, Lung Neoplasms]
  causes:
    data: >-
      Other data: only extracts of dbDEMC are at hand, and the paper gives no name mapping, rank,
      penalty or optimiser.
    lead: >-
      Not established. The data differ, and the paper gives no settings for any method. On merged,
      counting pairs scores about as well as these methods, which leaves little room between them.
    tables: >-
      The paper checks its lists against the databases that it trained on, so its counts confirm
      nothing. The measured count is of known and independently confirmed pairs together, on other
      data; the table below tells them apart. IMIPMF has several local optima there: over eight
      seeds, the count of known pairs in a list ran from 31 to 50. All 96 miRNAs in the paper's
      tables sort between let-7a and miR-191, so we infer that its matrix was cut short.
    constraint: >-
      In rating data, the constraint adds who rated what. Here that is the target itself, so it has
      nothing to add once the unknown pairs are fitted too. Why it then does harm is not known.
    hidden: >-
      A miRNA with no pair is fitted to zeros alone, and expression only weights those zeros, so
      the objective has nothing to raise its score with.
    enrichment: >-
      The paper looked one miRNA up in the TAM web tool, whose sets are not at hand.
    survival: >-
      Probably the cut-off. The paper used a web tool and does not say where it split the patients;
      we split at the median, on another extract of TCGA, and use precursors.
