import lightning as L
from project import model

L.Trainer(accelerator="gpu", devices=4, num_nodes=1, strategy="ddp").fit(model)
