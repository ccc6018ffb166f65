"""Print the API's answers as TypeScript types, against which `make lint` checks the dashboard."""

import json
from typing import Any

from fastapi import FastAPI

from fulmine_gateway.web import routes

_PLAIN = {"integer": "number", "number": "number", "string": "string", "boolean": "boolean"}


def spell(schema: dict[str, Any]) -> str:
    match schema:
        case {"$ref": reference}:
            return str(reference.rpartition("/")[2])
        case {"anyOf": choices}:
            return f"({' | '.join(map(spell, choices))})"
        case {"enum": values}:
            return f"({' | '.join(map(json.dumps, values))})"
        case {"prefixItems": parts}:
            return f"[{', '.join(map(spell, parts))}]"
        case {"items": item}:
            return f"{spell(item)}[]"
        case {"properties": fields}:  # an answer has every field, also those with a default
            return f"{{{'; '.join(f'{name}: {spell(kind)}' for name, kind in fields.items())}}}"
        case {"additionalProperties": dict(value)}:
            return f"Record<string, {spell(value)}>"
        case {"type": "null"}:
            return "null"
    return _PLAIN.get(schema.get("type", ""), "unknown")


if __name__ == "__main__":
    app = FastAPI()
    for module in routes.MODULES:
        app.include_router(module.router)
    print("declare namespace Api {")
    for name, schema in app.openapi()["components"]["schemas"].items():
        print(f"  type {name} = {spell(schema)};")
    print("}")
