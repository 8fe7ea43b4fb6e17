"""Values that a schema allows and a database or a date may not. Schemathesis makes few of them."""

import copy
import re

ENDINGS = ["\0a", "\ud800"]
TEXTS = ["__proto__", "%_\\'\"", "é" * 2000]
TIMES = ["0000-01-01T00:00:00+23:59", "9999-12-31T23:59:59-23:59", "0000-01-01", "9999-12-31", "0000-01"]
NUMBERS = [0.5, 5e-324, 2**31 - 1, 2**53 - 1, 1.7e308]


def in_place_of(value):
    if re.fullmatch(r"-?\d+(\.\d+)?(e.\d+)?", value):
        return NUMBERS
    return TIMES if re.match(r"\d{4}-\d\d", value) else [*(value + each for each in ENDINGS), *TEXTS]


def leaves(holder, path=()):
    for key, value in holder.items() if isinstance(holder, dict) else enumerate(holder):
        if isinstance(value, (dict, list)):
            yield from leaves(value, (*path, key))
        elif value is not None and not isinstance(value, bool):
            yield (*path, key), str(value)


def replaced(document, path, value):
    changed = holder = copy.deepcopy(document)
    for key in path[:-1]:
        holder = holder[key]
    holder[path[-1]] = value
    return changed


def spoiled(accepted):
    """For each field that was ever accepted: that request, with each awkward value in the field's place."""
    done = set()
    for request in accepted:
        for path, value in leaves(request):
            field = tuple(key for key in path if isinstance(key, str))
            if field not in done:
                done.add(field)
                yield from (replaced(request, path, each) for each in in_place_of(value))
