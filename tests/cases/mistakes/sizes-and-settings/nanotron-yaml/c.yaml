parallelism:
  dp: 2
  pp: 1
  tp: 2
