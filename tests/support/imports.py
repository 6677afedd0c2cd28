"""Looking at what `specc import` wrote."""


def has_patch(spec):
    sections = [spec, *spec.get("roles", {}).values(), *spec.get("worker_sets", {}).values()]
    return any({"container", "pod", "job"} & section.get("kubernetes", {}).keys() for section in sections)
