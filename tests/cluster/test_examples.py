"""The examples that bring their own code, on two nodes of the test cluster."""

from tests.support import needs
from tests.support.cluster.kinds import KINDS
from tests.support.cluster.site import image_of, running_site
from tests.support.examples import assert_fine_tuned, copy_of_model, example_on_cpus, fine_tune_on_cpus


def test_the_fine_tune_trains_a_real_model():
    packages = needs.trainers()
    with running_site(KINDS["pytorchjob"].controllers, ("pytorch", "launchers")) as site:
        job = site.job()
        runs = job.work.root / "runs"
        copy_of_model(runs)
        job.settings = fine_tune_on_cpus(job.work, "kubernetes")
        job.settings["image"] = image_of("launchers")
        job.settings["volumes"] = {"/runs": {"host": str(runs)}, "/packages": {"host": str(packages)}}
        job.settings["env"] |= {"MODEL": "/runs/distilgpt2", "PYTHONPATH": "/packages"}
        job.start().wait_until("succeeded")
        assert_fine_tuned(job.specc("logs").stdout, runs / "demo")


def test_the_jax_example_trains_as_one_world():
    with running_site(KINDS["jobset"].controllers, ("jax",)) as site:
        job = site.job()
        job.settings = example_on_cpus(job.work, "jax-regression", "kubernetes") | {"image": image_of("jax")}
        job.start().wait_until("succeeded")
        assert "2 processes trained on 2048 samples to a loss of 0.0000" in job.specc("logs").stdout
