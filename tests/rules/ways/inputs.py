def unreadable_file(work):
    work.write("specs/train.yaml", work.read("specs/train.yaml").encode("latin-1"))
    return work.specc("validate")
