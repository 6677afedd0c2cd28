version: 1
clusters:
  prod:
    namespace: ml
    targets: [job, pytorchjob]
    flux: {repo: "https://git.example.com/ml/jobs.git"}
