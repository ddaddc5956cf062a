"""Seeded inputs for the table tools."""

from random import Random

from benchmarks.processes import Json


def label_names(count: int) -> list[str]:
    return [f"class_{index:02}" for index in range(count)]


def table_input(labels: int, cells: str = "counts") -> Json:
    random = Random(labels)
    draw = random.randrange if cells == "counts" else lambda limit: random.random() * limit
    matrix = [[draw(1000) for _ in range(labels)] for _ in range(labels)]
    return {"matrix": matrix, "labels": label_names(labels)}


def samples_input(samples: int) -> Json:
    random, names = Random(samples), label_names(20)
    actual = random.choices(names, k=samples)
    predicted = [label if random.random() < 0.8 else random.choice(names) for label in actual]
    return {"actual": actual, "predicted": predicted}


def scores_input(samples: int) -> Json:
    """Two labels, since with three the longest list would pass the limit on nodes."""
    random, names = Random(samples), label_names(2)
    scores = [[(score := random.random()), 1 - score] for _ in range(samples)]
    return {
        "scores": scores,
        "labels": names,
        "actual": random.choices(names, k=samples),
        "rejectLabel": "none",
    }
