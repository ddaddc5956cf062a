"""Makes digits.csv: what two real models answer on noisy images of digits that they were not trained on.

The script draws the images itself, 3 pixels wide and 5 high. The file has:

    id          the image's number
    actual      its digit
    predicted   the answer of a logistic regression
    confidence  that model's probability for its answer
    score_8     that model's probability for 8
    baseline    the answer of a weaker model, the nearest neighbour
    noise       low, medium or high: how much was added to the image

Run it with scikit-learn installed: python examples/make_digits_results.py [OUT.csv]
"""

import csv
import sys
from pathlib import Path
from random import Random

from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

SEED = 0
TRAINING_IMAGES = 1000
TEST_IMAGES = 1500
FONT = """
### .#. ### ### #.# ### ### ### ### ###
#.# ##. ..# ..# #.# #.. #.. ..# #.# #.#
#.# .#. ### ### ### ### ### .#. ### ###
#.# .#. #.. ..# ..# ..# #.# .#. #.# ..#
### ### ### ### ..# ### ### .#. ### ###
"""
GLYPHS = ["".join(rows) for rows in zip(*map(str.split, FONT.strip().splitlines()), strict=True)]
NOISE = {"low": 0.2, "medium": 0.3, "high": 0.45}


def draw(count: int, random: Random) -> tuple[list[list[float]], list[int], list[str]]:
    digits = random.choices(range(10), k=count)
    levels = random.choices(list(NOISE), k=count)
    images = [
        [random.gauss(pixel == "#", NOISE[level]) for pixel in GLYPHS[digit]]
        for digit, level in zip(digits, levels, strict=True)
    ]
    return images, digits, levels


def main(destination: Path) -> None:
    random = Random(SEED)
    training = draw(TRAINING_IMAGES, random)[:2]
    images, digits, levels = draw(TEST_IMAGES, random)
    # Newton's method converges fully, so the file does not depend on the machine.
    model = LogisticRegression(solver="newton-cholesky", tol=1e-10).fit(*training)
    baseline = KNeighborsClassifier(n_neighbors=1).fit(*training)
    probabilities = model.predict_proba(images)
    columns = {
        "id": range(1, TEST_IMAGES + 1),
        "actual": digits,
        "predicted": model.predict(images),
        "confidence": [f"{value:.3f}" for value in probabilities.max(axis=1)],
        "score_8": [f"{value:.3f}" for value in probabilities[:, 8]],
        "baseline": baseline.predict(images),
        "noise": levels,
    }
    with destination.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([columns, *zip(*columns.values(), strict=True)])


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("digits.csv"))
