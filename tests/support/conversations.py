"""Made-up conversations in the Messages API's shape, and the API's rules for a valid one."""

import random
from itertools import count

ids = count()
WORDS = [
    "the",
    "a",
    "value",
    "returns",
    "when",
    "list",
    "of",
    "every",
    "request",
    "is",
    "parsed",
    "größe",
    "表",
]


def text(words):
    return {"type": "text", "text": words}


def user(*blocks):
    return {"role": "user", "content": [text(b) if isinstance(b, str) else b for b in blocks]}


def assistant(*blocks):
    return user(*blocks) | {"role": "assistant"}


def step(tool, output, failed=False, **fields):
    id = f"toolu_{next(ids)}"
    return [
        assistant({"type": "tool_use", "id": id, "name": tool, "input": fields}),
        user({"type": "tool_result", "tool_use_id": id, "content": output, "is_error": failed}),
    ]


def prose(rng, lines):
    return "\n".join(" ".join(rng.choices(WORDS, k=10)) for _ in range(lines))


def work(turns, prompt="carry on"):
    """Turns of about 5,000 tokens that hold nothing worth keeping."""
    messages = []
    for _ in range(turns):
        rng = random.Random(number := next(ids))
        messages.append(user(prompt))
        for part in range(3):
            messages += step("Bash", prose(rng, 100), command=f"report {number} {part}")
        messages.append(assistant(prose(rng, 3)))
    return messages


def random_conversation(rng):
    image = {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}}
    thinking = {"type": "thinking", "thinking": rng.choice(["", "let me see"]), "signature": "sig"}
    reminder = "<system-reminder>the date has changed</system-reminder>"
    messages = []
    for turn in range(rng.randint(1, 25)):
        prompt = [*[reminder] * rng.randint(0, 1), f"request {turn}: {prose(rng, 1)}"]
        messages.append(user(*prompt, *[image] * (rng.random() < 0.1)))
        for _ in range(rng.randint(0, 5)):
            calls, results = [], []
            for _ in range(rng.randint(1, 3)):
                output = prose(rng, rng.choice([0, 1, 20, 400]))
                call, result = step(
                    rng.choice(["Read", "Edit", "Write", "Bash", "TodoWrite", "Agent"]),
                    rng.choice([output, output, [text(output or "ok")], [image]]),
                    failed=rng.random() < 0.1,
                    file_path=f"/src/file_{rng.randrange(12)}.c",
                    content=prose(rng, rng.choice([0, 0, 0, 300])),
                )
                calls += call["content"]
                results += result["content"]
            messages.append(
                assistant(*[thinking] * rng.randint(0, 1), *["Next."] * rng.randint(0, 1), *calls)
            )
            messages.append(user(*results, *[reminder] * rng.randint(0, 1)))
        messages.append(assistant(thinking, prose(rng, rng.choice([1, 5, 200]))))
    messages = messages[: len(messages) - rng.randint(0, 1)]
    if rng.random() < 0.5:
        return [message | {"content": [block]} for message in messages for block in message["content"]]
    return messages


def blocks(messages, type=None):
    every = (block for m in messages for block in m["content"])
    return [block for block in every if type in (None, block["type"])]


def assert_valid(messages):
    assert [m["role"] for m in messages] == [("user", "assistant")[i % 2] for i in range(len(messages))]
    waiting = []
    for message in messages:
        assert message["content"]
        results = [block["tool_use_id"] for block in blocks([message], "tool_result")]
        assert sorted(results) == sorted(waiting)
        assert all(block["type"] == "tool_result" for block in message["content"][: len(results)])
        waiting = [block["id"] for block in blocks([message], "tool_use")]
    assert not waiting
    assert all(block["text"].strip() for block in blocks(messages, "text"))
    calls = [block["id"] for block in blocks(messages, "tool_use")]
    assert len(calls) == len(set(calls))
