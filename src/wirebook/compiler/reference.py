"""The reference page of a description, with its examples read by the real decoder."""

from collections.abc import Sequence

from wirebook.compiler.compiled import Compiled, compile_spec
from wirebook.compiler.specs import Spec
from wirebook.compiler.tracing import Span, Tracer
from wirebook.description.model import Node
from wirebook.generate.html.page import generate
from wirebook.planning.planner import Planner
from wirebook.planning.protocol import plan_with


def reference_page(spec: Spec) -> str:
    """The reference of a description's file or a bundled one, as one self-contained HTML page.

    Raises DescriptionError.
    """
    return page_of(compile_spec(spec))


def page_of(compiled: Compiled) -> str:
    layout = compiled.layout
    traces: dict[Node, Sequence[Span] | str] = {}
    if examples := [(message, example) for message in layout.messages for example in message.examples]:
        tracer = Tracer(layout)
        for message, example in examples:
            state = tracer.codec.state(message.phases[0], **example.remembered)
            attempt = tracer.trace(message.origin, example.frame, state)[-1]
            other = attempt.message.key if attempt.message else "an unknown message"
            problem = attempt.error or (attempt.message is not message and f"they read as {other}")
            traces.setdefault(example.source, str(problem) if problem else attempt.spans)
    planner = Planner(layout, traced=True, writes=True)
    return generate(layout, traces, plan_with(planner), planner.fields)
