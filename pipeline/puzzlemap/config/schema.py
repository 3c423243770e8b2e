"""The config's JSON Schema, for completion in editors: python -m puzzlemap.config.schema > config.schema.json"""

import json
from typing import Any

from pydantic import BaseModel
from pydantic.json_schema import GenerateJsonSchema, JsonSchemaValue, models_json_schema
from pydantic_core import core_schema

from puzzlemap.config.model import Settings
from puzzlemap.options import listed
from puzzlemap.puzzles.registry import KINDS, spec_class


class _AsTyped(GenerateJsonSchema):
    """Describes what users type, as an editor's YAML reader sees it."""

    def str_schema(self, schema: core_schema.StringSchema) -> JsonSchemaValue:
        return super().str_schema(schema) | {"type": ["string", "number", "boolean"]}

    def literal_schema(self, schema: core_schema.LiteralSchema) -> JsonSchemaValue:
        words = [str(word) for word in schema["expected"]]
        any_case = "|".join("".join(f"[{c}{c.upper()}]" if c.isalpha() else c for c in word) for word in words)
        return {"anyOf": [{"enum": words}, {"type": "string", "pattern": f"^({any_case})$"}]}

    def function_before_schema(self, schema: core_schema.BeforeValidatorFunctionSchema) -> JsonSchemaValue:
        described = super().function_before_schema(schema)
        if schema["function"]["function"] is listed and "items" in described:
            return {"anyOf": [described, described["items"]]}
        return described

    def default_schema(self, schema: core_schema.WithDefaultSchema) -> JsonSchemaValue:
        """Only a plain default is one that a user could type."""
        if isinstance(schema.get("default"), str | int | float):
            return super().default_schema(schema)
        return self.generate_inner(schema["schema"])

    def nullable_schema(self, schema: core_schema.NullableSchema) -> JsonSchemaValue:
        return self.generate_inner(schema["schema"])

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


def json_schema() -> dict[str, Any]:
    specs = {kind: spec_class(kind) for kind in KINDS}
    models: list[type[BaseModel]] = [Settings, *specs.values()]
    references, schema = models_json_schema([(model, "validation") for model in models], schema_generator=_AsTyped)
    settings = schema["$defs"].pop(Settings.__name__)
    settings["properties"]["puzzles"]["additionalProperties"] = {
        "type": "object",
        "required": ["kind"],
        "properties": {"kind": {"enum": list(KINDS)}},
        "allOf": [
            {
                "if": {"properties": {"kind": {"const": kind}}, "required": ["kind"]},
                "then": references[spec, "validation"],
            }
            for kind, spec in specs.items()
        ],
    }
    return {"$schema": _AsTyped.schema_dialect, **settings, "title": "puzzlemap", **schema}


if __name__ == "__main__":
    print(json.dumps(json_schema(), indent=1))
