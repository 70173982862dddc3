title: Colored MNIST with the authors' recipe
tasks:
  - {name: colored-mnist, splits: [iid, ood, recolored]}
seeds: 1
methods:
  - {name: ct, recipe: paper, label: "do(X), averaging logits", published: {iid: "82.9", ood: "51.4"}}
  - {name: ct, recipe: paper, label: "do(X), averaging probabilities", set: {combine: probabilities}}
  - {name: ct-ablation, recipe: paper, published: {iid: "97.4", ood: "38.8"}}
  - {name: ct-control, recipe: paper}
workers: 1 # The rows share one VAE, which the first of them trains.
