"""A compiler and validator for distributed training jobs. The command line is the only public interface."""

__version__ = "0.1.0"
