"""A ticket log with actions and a rule of its own.

Run this file, or hand it to a command:

    pybrain conflicts examples/tickets.jsonl --actions examples/tickets.py
"""

from pathlib import Path

from pybrain import Brain, Domain, Event
from pybrain.world import Scene

domain = Domain()


@domain.action("opens", needs=["object"])
def opens(scene: Scene, event: Event) -> None:
    ticket = str(event.object)
    scene.set(ticket, "status", "open")
    scene.set(ticket, "times opened", scene.get(ticket, "times opened", 0) + 1)


@domain.action("assigns", needs=["object", "recipient"])
def assigns(scene: Scene, event: Event) -> None:
    scene.set(str(event.object), "assignee", event.recipient)


@domain.action("closes", needs=["object"])
def closes(scene: Scene, event: Event) -> None:
    scene.set(str(event.object), "status", "closed")


@domain.rule("assignee_closes")
def assignee_closes(scene: Scene, event: Event) -> str | None:
    if event.action == "closes" and (assignee := scene.get(str(event.object), "assignee")) != event.subject:
        return f"{event.object} is assigned to {assignee or 'nobody'}, not to {event.subject}"
    return None


if __name__ == "__main__":
    with Brain(domain=domain) as brain:
        brain.ingest(Path(__file__).with_name("tickets.jsonl"))
        print("T-1 was opened", brain.lookup("T-1", "times opened").value, "times")
        answer = brain.ask("What is the status of T-2?")
        print(f"T-2 is {answer.verdict}. {answer.explanation}")
