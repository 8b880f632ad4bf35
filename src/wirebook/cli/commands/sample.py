from typing import Annotated

import typer

from wirebook.cli import common
from wirebook.cli.common import Side, Spec
from wirebook.runtime.json_text import json_line


def command(
    spec: Spec,
    names: Annotated[
        list[str] | None, typer.Argument(metavar="MESSAGE", help="By default, every message.")
    ] = None,
    count: Annotated[int, typer.Option(min=1, help="How many samples of each message.")] = 1,
    seed: Annotated[int, typer.Option(help="The same seed gives the same samples.")] = 0,
    origin: Annotated[Side | None, typer.Option(case_sensitive=False, help="Only this side's.")] = None,
    phase: Annotated[str | None, typer.Option(help="Only those of this phase.")] = None,
    remember: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME=VALUE", help="Only for connections that remember this. Repeatable."),
    ] = None,
    max_size: Annotated[int | None, typer.Option(min=0, help="The greatest frame, in bytes.")] = None,
    hex: Annotated[bool, typer.Option("--hex", help="Print only the frames, as lines of hex.")] = False,
) -> None:
    """Print made-up messages with their frames, to test another implementation with."""
    from wirebook.compiler.compiled import compile_spec
    from wirebook.tools.sampler.sampler import NoSample, Sampler

    compiled = compile_spec(spec)
    values = common.checked_values(compiled.codec, remember)
    try:
        # A line of hex cannot say what it needs remembered.
        sampler = Sampler(compiled.layout, compiled.codec, phase, max_size, values, varies=not hex)
        messages = sampler.select(names or (), origin.origin if origin else None)
    except ValueError as error:
        raise typer.BadParameter(str(error)) from None
    failed = set()
    for number in range(count):
        for message in [message for message in messages if message not in failed]:
            try:
                sample = sampler.seeded(message, seed, number)
            except NoSample as error:
                common.complain(str(error))
                failed.add(message)
                continue
            line = compiled.codec.to_json(sample.message) | {"origin": message.origin}
            line |= {"phase": sample.phase} if sample.phase else {}
            line |= {"remembered": sample.state.to_json()} if compiled.codec.variables else {}
            print(sample.frame.hex() if hex else json_line(line | {"frame": sample.frame.hex()}))
        if len(failed) == len(messages):
            break
    if failed:
        raise typer.Exit(1)
