title: Recipes for the baselines on Shifted-MNIST
tasks: [shifted-mnist]
seeds: 1
first_seed: 100
selection: oracle
set: {warm_start: false}
trials: 8 # As many as CSG-DA had.
methods:
  - {name: cnbb, trials: 12} # As many as CSG-ind had.
  - {name: rsc, trials: 12}
  - {name: genint, trials: 12}
  - dann
  - dan
  - cdan
  - mdd
  - bnm
  - coral
