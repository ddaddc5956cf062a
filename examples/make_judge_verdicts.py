"""Invents judge_verdicts.jsonl, the file of docs/llm-judge.md. No model or person gave these verdicts.

Each record stands for an answer that was graded pass or fail: by a reference, and by a judge under an old
and a new prompt. The invented judge has the habits of real ones. It is lenient, more so on code, sure of
itself, careless with spelling, and at times gives no verdict.

Run it: python examples/make_judge_verdicts.py OUT.jsonl
"""

import json
import random
import sys
from pathlib import Path

SEED = 1
ANSWERS = 1200
# How often the judge passes an answer that should fail, on average.
LENIENCY = {"chat": 0.12, "summary": 0.16, "code": 0.42}
STRICTNESS = 0.05
OLD_PROMPT_HANDICAP = 1.6


def invent(number: int, chance: random.Random) -> dict[str, object]:
    task = list(LENIENCY)[number % len(LENIENCY)]
    truth, opposite = ("pass", "fail") if chance.random() < 0.7 else ("fail", "pass")
    # Most answers are easy. The mean of the difficulty is 1.
    difficulty = 3 * chance.random() ** 2
    error_rate = difficulty * (STRICTNESS if truth == "pass" else LENIENCY[task])
    luck = chance.random()
    # The prompts share most of their luck, as two prompts of one model do.
    old_luck = luck if chance.random() < 0.7 else chance.random()
    verdict = opposite if luck < error_rate else truth
    confidence = round(min(0.99, 1 - 0.08 * difficulty + 0.04 * (chance.random() - 0.5)), 2)

    habit = chance.random()
    if habit < 0.03:
        judge = {"verdict": "Cannot determine", "confidence": None}
    else:
        spelt = f"{verdict.title()}." if habit < 0.1 else f"{verdict}ed" if habit < 0.12 else verdict
        judge = {"verdict": spelt, "confidence": confidence}
    return {
        "id": number,
        "task": task,
        "reference": truth if chance.random() > 0.01 else None,
        "judge": judge,
        "old_judge": {"verdict": opposite if old_luck < OLD_PROMPT_HANDICAP * error_rate else truth},
    }


def main(destination: Path) -> None:
    chance = random.Random(SEED)
    destination.write_text("".join(json.dumps(invent(number, chance)) + "\n" for number in range(ANSWERS)))


if __name__ == "__main__":
    main(Path(sys.argv[1] if sys.argv[1:] else "judge_verdicts.jsonl"))
