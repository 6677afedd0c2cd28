dependencies:
  - pip:
      - accelerate==0.12.0
