from accelerate import Accelerator
from project import build, fit

accelerator = Accelerator()
fit(accelerator, *accelerator.prepare(*build()))
