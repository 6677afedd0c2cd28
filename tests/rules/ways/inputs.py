def unreadable_file(work):
    work.write("specs/train.yaml", work.read("specs/train.yaml").encode("latin-1"))
    return work.specc("validate")


def stray_file(work):
    """As under pre-commit, which names the files."""
    return work.specc("validate", *(work.root / "specs").iterdir())
