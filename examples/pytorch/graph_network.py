"""A small graph convolutional network. It imports nothing of mdbench, and scores listed pairs."""

import json
from pathlib import Path

import numpy as np
import torch

task = json.loads(Path("input/task.json").read_text())
settings = task["settings"]
torch.manual_seed(task["seed"])
torch.use_deterministic_algorithms(True)


def read(name):
    return torch.from_numpy(np.load(f"input/{name}.npy"))


known, positives, queries = read("associations").float(), read("pairs"), read("queries")
negatives = read("negatives").nonzero()
features = torch.block_diag(read("mirna_similarity"), read("disease_similarity")).float()
features = (features - features.mean(0)) / len(features) ** 0.5
layers = torch.nn.ModuleList(
    torch.nn.Linear(width, settings["width"]) for width in (len(features), settings["width"])
)


def score(edges, pairs):
    graph = torch.eye(len(features))
    graph[: len(edges), len(edges) :], graph[len(edges) :, : len(edges)] = edges, edges.T
    scale = graph.sum(1).rsqrt()
    graph = scale[:, None] * graph * scale
    own = layers[0](features)
    nodes = own + layers[1](graph @ own.relu())
    return (nodes[: len(edges)] @ nodes[len(edges) :].T)[pairs[:, 0], pairs[:, 1]]


optimiser = torch.optim.Adam(layers.parameters(), lr=0.02, weight_decay=1e-4)
for _ in range(settings["epochs"]):
    # The pairs to predict are taken out of the graph, as held-out pairs will be.
    targets = positives[torch.randperm(len(positives))[: len(positives) // 3 + 1]]
    edges = known.clone()
    edges[targets[:, 0], targets[:, 1]] = 0
    drawn = negatives[torch.randint(len(negatives), (len(targets),))]
    labels = torch.cat([torch.ones(len(targets)), torch.zeros(len(drawn))])
    logits = score(edges, torch.cat([targets, drawn]))
    optimiser.zero_grad()
    torch.nn.functional.binary_cross_entropy_with_logits(logits, labels).backward()
    optimiser.step()

with torch.no_grad():
    np.save("output/scores.npy", np.column_stack([queries.numpy(), score(known, queries).numpy()]))
