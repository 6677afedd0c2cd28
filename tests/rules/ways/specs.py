def no_specs(work):
    return work.specc("compile")


def foreign_file(work):
    return work.specc("compile")
