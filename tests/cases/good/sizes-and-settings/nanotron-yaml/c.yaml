parallelism:
  dp: 2
  pp: 2
  tp: 2
