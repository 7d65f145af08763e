# compiled: scene
"""Scenes: what a viewer draws. A scene is a JSON object, and these keys mean the same in every game.

turn     the turn being shown
scores   each seat's public score
events   what the last step did: [{"text": ..., "seat": N (optional), "notable": true (optional)}]
private  by seat, as a string: what only that seat may see, such as its cards and its prompt

Everything outside `private` is public. A merge patch deletes a key by setting it to null, so a scene
uses null only inside arrays.
"""

from typing import Any

Scene = dict[str, Any]


def patched(scene: Scene, patch: Scene) -> Scene:
    """The scene after a JSON merge patch (RFC 7386). Neither argument changes."""
    result = dict(scene)
    for key, value in patch.items():
        if value is None:
            result.pop(key, None)
        elif isinstance(value, dict):
            before = result.get(key)
            result[key] = patched(before if isinstance(before, dict) else {}, value)
        else:
            result[key] = value
    return result


def difference(old: Scene, new: Scene) -> Scene:
    """The merge patch from one scene to the next. A part that is the same object in both costs nothing."""
    patch: Scene = {}
    kept = 0
    for key, value in new.items():
        before = old.get(key)
        if before is not None:
            kept += 1
        if before is value:
            continue
        if isinstance(before, dict) and isinstance(value, dict):
            if inner := difference(before, value):
                patch[key] = inner
        elif before != value:
            patch[key] = value
    return patch if kept == len(old) else {key: None for key in old if key not in new} | patch
