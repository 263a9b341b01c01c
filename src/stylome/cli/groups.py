"""Options that several commands share, declared once as the fields of a dataclass."""

import dataclasses
import functools
import inspect
from collections.abc import Callable
from typing import Any

import typer

from stylome.cli.destinations import check_destinations
from stylome.cli.output import KEEPER


def option(metavar: str, help: str) -> Any:
    return typer.Option(metavar=metavar, help=help)


def with_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show each dataclass parameter of `command` to typer as that class's fields."""
    parameters = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: parameter.annotation
        for name, parameter in parameters.items()
        if dataclasses.is_dataclass(parameter.annotation)
    }
    flat = [parameter for name, parameter in parameters.items() if name not in groups]
    flat.append(inspect.Parameter("_context", inspect.Parameter.KEYWORD_ONLY, annotation=typer.Context))
    for group in groups.values():
        flat += inspect.signature(group).parameters.values()

    @functools.wraps(command)
    def run(_context: typer.Context, **values: Any) -> None:
        check_destinations(values)
        if values.get("record"):
            from stylome.cli.recording import Recorder

            _context.call_on_close(functools.partial(KEEPER.reset, KEEPER.set(Recorder(_context, values))))
        built = {
            name: group(**{field.name: values.pop(field.name) for field in dataclasses.fields(group)})
            for name, group in groups.items()
        }
        command(**values, **built)

    signature = inspect.Signature([item.replace(kind=item.KEYWORD_ONLY) for item in flat])
    run.__signature__ = signature  # type: ignore[attr-defined]
    run.__annotations__ = {item.name: item.annotation for item in flat}
    return run
