title: Recipes for the baselines on Colored MNIST, tested on validation digits
tasks:
  - {name: colored-mnist, development: true, splits: [iid, ood]}
seeds: 1
first_seed: 100
selection: oracle
set: {warm_start: false}
trials: 8
methods: [erm, irm, rsc, genint, groupdro, dfr, coral]
