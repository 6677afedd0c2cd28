import horovod.torch as hvd
import torch
import torch.nn.functional as F
from torch.utils.data import DataLoader, DistributedSampler
from torchvision import datasets, models, transforms


def main():
    hvd.init()
    torch.cuda.set_device(hvd.local_rank())
    rank = hvd.rank()

    augment = transforms.Compose([transforms.RandomResizedCrop(224), transforms.ToTensor()])
    dataset = datasets.ImageFolder("/scratch/birds/train", augment)
    sampler = DistributedSampler(dataset, num_replicas=hvd.size(), rank=rank)
    loader = DataLoader(dataset, batch_size=64, sampler=sampler, num_workers=4, drop_last=True)

    model = models.resnet50(num_classes=len(dataset.classes)).cuda()
    optimizer = torch.optim.SGD(model.parameters(), lr=0.025 * hvd.size(), momentum=0.9)
    optimizer = hvd.DistributedOptimizer(optimizer, named_parameters=model.named_parameters())
    hvd.broadcast_parameters(model.state_dict(), root_rank=0)
    hvd.broadcast_optimizer_state(optimizer, root_rank=0)

    for epoch in range(50):
        sampler.set_epoch(epoch)
        for images, labels in loader:
            optimizer.zero_grad()
            loss = F.cross_entropy(model(images.cuda()), labels.cuda())
            loss.backward()
            optimizer.step()
        if rank == 0:
            print(f"epoch {epoch}: loss {loss.item():.4f}", flush=True)
            torch.save(model.state_dict(), "birds.pt")


if __name__ == "__main__":
    main()
