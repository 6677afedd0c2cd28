"""Derives schemas/pod.schema.json from the models of the installed `kubernetes` client.

Only names and types are taken. Unlike upstream's schemas, the result refuses unknown keys.
"""

import json
import re
from pathlib import Path

from kubernetes import client

ROOTS = ["V1PodTemplateSpec", "V1JobSpec", "V1ServiceSpec"]
SIMPLE = {
    "str": {"type": "string"},
    "int": {"type": "integer"},
    "float": {"type": "number"},
    "bool": {"type": "boolean"},
    "datetime": {"type": "string"},
    "object": {"type": ["string", "integer"]},
}
QUANTITY = {"type": ["string", "number"]}
QUANTITIES = {"type": "object", "additionalProperties": QUANTITY}
PORT = {"type": "integer", "minimum": 1, "maximum": 65535}
# What the models type loosely, and the API server checks more closely.
REFINED = {
    "Container.imagePullPolicy": {"enum": ["Always", "IfNotPresent", "Never"]},
    "Container.terminationMessagePolicy": {"enum": ["File", "FallbackToLogsOnError"]},
    "ContainerPort.containerPort": PORT,
    "ContainerPort.protocol": {"enum": ["TCP", "UDP", "SCTP"]},
    "EmptyDirVolumeSource.medium": {
        "type": "string",
        "pattern": "^(|Memory|HugePages(-.+)?)$",
        "x-expected": "`Memory` or `HugePages`",
    },
    "EmptyDirVolumeSource.sizeLimit": QUANTITY,
    "HostPathVolumeSource.type": {
        "enum": ["", "DirectoryOrCreate", "Directory", "FileOrCreate", "File", "Socket", "CharDevice", "BlockDevice"]
    },
    "JobSpec.backoffLimit": {"type": "integer", "minimum": 0},
    "JobSpec.completionMode": {"enum": ["NonIndexed", "Indexed"]},
    "ManagedFieldsEntry.fieldsV1": {"type": "object"},
    "NodeSelectorRequirement.operator": {"enum": ["In", "NotIn", "Exists", "DoesNotExist", "Gt", "Lt"]},
    "PodSpec.dnsPolicy": {"enum": ["ClusterFirst", "ClusterFirstWithHostNet", "Default", "None"]},
    "PodSpec.overhead": QUANTITIES,
    "PodSpec.restartPolicy": {"enum": ["Always", "OnFailure", "Never"]},
    "ResourceFieldSelector.divisor": QUANTITY,
    "ResourceRequirements.limits": QUANTITIES,
    "ResourceRequirements.requests": QUANTITIES,
    "Toleration.effect": {"enum": ["", "NoSchedule", "PreferNoSchedule", "NoExecute"]},
    "Toleration.operator": {"enum": ["", "Exists", "Equal", "Gt", "Lt"]},
    "VolumeResourceRequirements.limits": QUANTITIES,
    "VolumeResourceRequirements.requests": QUANTITIES,
}
# ChainerJob names a lone container itself; elsewhere a rule asks for the name.
OPTIONAL = {"Container.name"}


def schema_for(type_name, definitions):
    if match := re.fullmatch(r"List\[(.+)\]", type_name):
        return {"type": "array", "items": schema_for(match[1], definitions)}
    if match := re.fullmatch(r"Dict\[str, (.+)\]", type_name):
        return {"type": "object", "additionalProperties": schema_for(match[1], definitions)}
    if type_name in SIMPLE:
        return SIMPLE[type_name]
    name = re.sub(r"^(Core)?V1", "", type_name)
    if name not in definitions:
        definitions[name] = {}
        definitions[name] = definition_of(name, getattr(client, type_name), definitions)
    return {"$ref": f"#/$defs/{name}"}


def definition_of(name, model, definitions):
    properties, required = {}, []
    for attribute, key in model.attribute_map.items():
        properties[key] = REFINED.get(f"{name}.{key}") or schema_for(model.openapi_types[attribute], definitions)
        field = model.model_fields.get(attribute)
        if field and field.is_required() and f"{name}.{key}" not in OPTIONAL:
            required.append(key)
    definition = {"type": "object", "additionalProperties": False, "properties": properties}
    return definition | ({"required": required} if required else {})


def main():
    definitions = {}
    for root in ROOTS:
        schema_for(root, definitions)
    lines = ",\n".join(f"    {json.dumps(name)}: {json.dumps(definitions[name])}" for name in sorted(definitions))
    head = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "title": "Pod template",
        "$comment": "Written by scripts/derive_pod_schema.py.",
        "$ref": "#/$defs/PodTemplateSpec",
    }
    text = json.dumps(head, indent=2).removesuffix("\n}") + f',\n  "$defs": {{\n{lines}\n  }}\n}}\n'
    (Path(__file__).parent.parent / "schemas" / "pod.schema.json").write_text(text)


if __name__ == "__main__":
    main()
