# The hooks run the tools of `make`'s environment, so the examples are checked by the code beside them.
repos:
  - repo: local
    hooks:
      - id: lint
        name: make lint
        entry: make lint
        language: system
        types: [python]
        pass_filenames: false
      - id: specc-compile
        name: make compile
        entry: make compile
        language: system
        pass_filenames: false
        always_run: true
