"""Coverage-guided fuzzing of the shell evaluator and the launcher reader: `make fuzz`. No text may raise."""

import sys
import tempfile
from pathlib import Path

import atheris

from scripts import Writer

with atheris.instrument_imports(include=["specc.shell", "specc.launchers", "specc.model"]):
    import specc.shell.running.interpreter  # noqa: F401 (the evaluator would load it later, with no instruments)
    from specc.launchers.behaviour import behaviour_of_text
    from specc.shell.parsing.outline import outline
    from specc.source.origin import Source, locate
    from specc.source.tree import scalar

CASES = Path(__file__).parent.parent / "cases"
LONGEST = 1500


def read(data):
    text = data.decode(errors="replace")
    behaviour = behaviour_of_text(scalar(text, Source("job.sh", text).whole))
    for command in behaviour.commands:
        for word in command.words:
            assert 0 <= locate(word).start <= len(text)
    for launch in behaviour.launches:
        list(launch.launcher.faults(launch))
    assert all(each.start <= each.end for each in outline(text))


def main():
    seeds = [Writer(seed).script()[-LONGEST:] for seed in range(60)]
    seeds += [path.read_text(errors="replace") for path in sorted(CASES.rglob("*.sh"))]
    with tempfile.TemporaryDirectory() as folder:
        for number, text in enumerate(seeds):
            Path(folder, str(number)).write_text(text)
        atheris.Setup([sys.argv[0], f"-max_len={LONGEST}", "-timeout=60", *sys.argv[1:], folder], read)
        atheris.Fuzz()


main()
