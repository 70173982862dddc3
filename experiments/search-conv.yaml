title: Recipes for the convolutional network
tasks:
  - {name: shifted-mnist, label: 0-1, classes: [0, 1]}
  - {name: shifted-mnist, label: 3-8, classes: [3, 8]}
  - {name: shifted-mnist, label: 4-9, classes: [4, 9]}
  - {name: shifted-mnist, label: 2-7, classes: [2, 7]}
  - {name: shifted-mnist, label: 5-6, classes: [5, 6]}
seeds: 1
first_seed: 100
selection: oracle
set: {net: conv}
grid: {steps: [400, 800]}
methods: [erm, csg-ind]
