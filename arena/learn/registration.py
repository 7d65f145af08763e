"""Makes `gymnasium.make("arena/...")` work after `import arena`, whichever of the two is imported first.

Gymnasium has no plugin entry points, and importing it takes longer than a match. Every command imports
this module, so it must import nothing itself until Gymnasium is there.
"""

import sys

TYPE_CHECKING = False
if TYPE_CHECKING:
    from importlib.machinery import ModuleSpec
    from types import ModuleType

_SINGLE = "arena.learn.environments.single:SingleEnv"
_VECTOR = "arena.learn.environments.vector:ManyEnv"


def register_with_gymnasium() -> None:
    if sys.modules.get("gymnasium"):  # None there is how a module is kept out
        _register()
    else:
        sys.meta_path.insert(0, _ImportWatcher())


def _register() -> None:
    import gymnasium

    from arena.games.registry import installed_games

    def register(name: str, single: str, vector: str | None, keywords: dict[str, str]) -> None:
        if (env_id := f"arena/{name.capitalize()}-v0") not in gymnasium.registry:
            gymnasium.register(env_id, single, vector_entry_point=vector, kwargs=keywords)

    for game in installed_games():
        if game.environment:
            register(game.name, game.environment, game.vector_environment or None, {})
        elif game.encoding:
            register(game.name, _SINGLE, _VECTOR, {"game": game.name})
    register("game", _SINGLE, _VECTOR, {})


class _ImportWatcher:
    def find_spec(self, name: str, path: object = None, target: object = None) -> "ModuleSpec | None":
        if name != "gymnasium":
            return None
        others = (finder for finder in sys.meta_path if not isinstance(finder, _ImportWatcher))
        spec = next(filter(None, (finder.find_spec(name, None) for finder in others)), None)
        if spec is not None and spec.loader is not None:
            execute = spec.loader.exec_module

            def execute_and_register(module: "ModuleType") -> None:
                execute(module)
                if module.__name__ == name:  # a zip file has one loader for all its modules
                    _register()

            spec.loader.exec_module = execute_and_register  # type: ignore[method-assign]
        return spec
