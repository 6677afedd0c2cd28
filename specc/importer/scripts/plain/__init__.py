"""A batch script around one line of `torchrun`, `accelerate launch` or `deepspeed`, as a plain spec.

The script is cut at that line. What comes before it becomes `setup`, which a batch job runs once, in the same place.
The program's words become `run`, and specc writes the line between them.
"""
