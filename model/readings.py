"""Saves what the weights say in Python, to test the C against: python -m model.readings."""

import json

from model.data import HERE, Example, written_cases
from model.export import WEIGHTS, load_weights
from model.inputs import student_inputs
from model.targets import AMOUNT, BUCKET, FLAG, READABLE

READINGS = HERE.parent / "tests/unit/judge/readings.jsonl"


def samples() -> list[Example]:
    """Some of every file, and joined ones that overflow each window by tokens and by characters."""
    cases = [case for case in written_cases() if case.line % 200 == 7]
    texts, replies = [case.text for case in cases], [case.reply for case in cases if case.reply]
    joined = [Example("\n".join(texts[-count:]), "\n".join(replies[:count])) for count in (3, 5, 8, 12)]
    return [*cases, *joined, Example("-" * 200 + " rename it"), Example("fix the typo" + " " * 1000 + "too")]


def main() -> None:
    student, examples = load_weights(WEIGHTS), samples()
    outputs = student.predict(student_inputs(examples, student.settings)).double()
    with READINGS.open("w", encoding="utf-8") as file:
        for example, row in zip(examples, outputs, strict=True):
            chances = [*row[BUCKET].softmax(0).tolist(), *row[FLAG].sigmoid().tolist()]
            reading = {
                "text": example.text,
                "previous_reply": example.reply,
                "chances": [round(chance, 4) for chance in chances],
                "log_tool_calls": round(max(0, row[AMOUNT][0].item()), 4),
                "readable": round(row[READABLE][0].sigmoid().item(), 4),
            }
            print(json.dumps(reading, ensure_ascii=False), file=file)


if __name__ == "__main__":
    main()
