"""The fine-tune of `specs/` on two hosts of the test Slurm."""

from tests.support import needs
from tests.support.examples import assert_fine_tuned, copy_of_model, fine_tune_on_cpus


def test_the_fine_tune_trains_a_real_model(work, slurm):
    packages, environment = needs.trainers(), needs.framework("launchers")
    slurm.hosts.share(packages)
    settings = fine_tune_on_cpus(work, "slurm")
    settings["image"] = None
    settings["setup"] = f"source {environment.bin}/activate"
    settings["env"] |= {"MODEL": str(copy_of_model(work.root / "run")), "PYTHONPATH": str(packages)}
    work.cluster(type="slurm")
    work.spec(**settings)
    assert work.specc("compile", "--base", "none").status == 0

    outcome = slurm.submit(work.write("run/job.sh", work.read("generated/prod/demo.sh").encode()))
    assert outcome.status == 0, outcome.log
    assert_fine_tuned(outcome.log, next(work.root.glob("run/demo.*/output")))
