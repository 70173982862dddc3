title: The adaptation baselines' best trials, on new seeds, with and without a warm start
tasks: [shifted-mnist]
seeds: 2
first_seed: 101
selection: oracle
set: {warm_start: false}
methods:
  - name: dann
    candidates:
      - {l2: 2.45e-4, lr: 7.52e-3, weight: 0.302}
      - {l2: 2.45e-4, lr: 7.52e-3, weight: 0.302, warm_start: true}
      - {warm_start: true}
  - name: dan
    candidates:
      - {l2: 9.09e-5, lr: 8.63e-3, weight: 1.98}
      - {l2: 9.09e-5, lr: 8.63e-3, weight: 1.98, warm_start: true}
      - {warm_start: true}
  - name: cdan
    candidates:
      - {l2: 4.39e-4, lr: 1.09e-3, weight: 0.0629}
      - {l2: 4.39e-4, lr: 1.09e-3, weight: 0.0629, warm_start: true}
      - {warm_start: true}
  - name: mdd
    candidates:
      - {}
      - {warm_start: true}
  - name: bnm
    candidates:
      - {l2: 2.7e-4, lr: 4.68e-3, weight: 0.0347}
      - {l2: 2.7e-4, lr: 4.68e-3, weight: 0.0347, warm_start: true}
      - {warm_start: true}
  - name: coral
    candidates:
      - {l2: 3.7e-6, lr: 0.0105, weight: 0.489}
      - {l2: 3.7e-6, lr: 0.0105, weight: 0.489, warm_start: true}
      - {warm_start: true}
