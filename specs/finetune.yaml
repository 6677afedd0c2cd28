# A Hugging Face fine-tune with accelerate and DeepSpeed, for Kubernetes and for Slurm. See docs/how-to/fine-tune.md.
version: 1
name: finetune
framework: pytorch
launch: accelerate
launch_args: [--config_file, examples/finetune/accelerate.yaml]
files: [examples/finetune/]
run: python examples/finetune/train.py --text examples/finetune/text.txt --steps 200
env:
  MODEL: Qwen/Qwen2.5-1.5B
nodes: 2
resources: {gpu: 4, cpu: 32, memory: 256Gi}
timeout: 4h
expect: {gpus: 8, processes: 8}
cluster: [kubernetes, slurm]
overrides:
  - when: {cluster: kubernetes}
    set:
      image: registry.example.com/llm:2026.03  # any image with PyTorch, Transformers, accelerate and DeepSpeed
      volumes:
        /runs: {pvc: runs}
      env:
        OUTPUT: /runs/${{ job }}
  - when: {cluster: slurm}
    set:
      setup: source ~/venvs/llm/bin/activate
      env:
        OUTPUT: output
