import lightning as L


class Model(L.LightningModule):
    def on_validation_epoch_end(self):
        if True:
            self.log("acc", self.acc, sync_dist=True)


L.Trainer(accelerator="gpu", devices=4, strategy="ddp").fit(Model())
