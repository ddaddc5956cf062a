"""Makes digits.csv: what two real models answer on handwritten digits that they were not trained on.

The images are scikit-learn's copy of "Optical Recognition of Handwritten Digits" (E. Alpaydin, 1998), from
the UCI Machine Learning Repository. The file holds none of them, only:

    id          the image's position in the data set
    actual      its digit
    predicted   the answer of a logistic regression
    confidence  that model's probability for its answer
    score_8     that model's probability for 8
    baseline    the answer of a weaker model, naive Bayes
    ink         light, medium or heavy: the image's third of the data set, by its amount of ink

Run it with scikit-learn installed: python examples/make_digits_results.py [OUT.csv]
"""

import csv
import sys
from pathlib import Path

import numpy as np
from sklearn.datasets import load_digits
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import train_test_split
from sklearn.naive_bayes import GaussianNB

SEED = 0
# Few, so that the models make enough errors to look at.
TRAINING_IMAGES = 297


def main(destination: Path) -> None:
    images, digits = load_digits(return_X_y=True)
    train, test = train_test_split(
        np.arange(len(digits)), train_size=TRAINING_IMAGES, stratify=digits, random_state=SEED
    )
    test.sort()
    # Newton's method converges fully, so the file does not depend on the machine.
    model = LogisticRegression(C=0.05, solver="newton-cholesky", tol=1e-10).fit(images[train], digits[train])
    baseline = GaussianNB().fit(images[train], digits[train])
    probabilities = model.predict_proba(images[test])
    ink = images.sum(axis=1)
    thirds = np.digitize(ink[test], np.quantile(ink, [1 / 3, 2 / 3]))
    columns = {
        "id": test,
        "actual": digits[test],
        "predicted": model.predict(images[test]),
        "confidence": [f"{value:.3f}" for value in probabilities.max(axis=1)],
        "score_8": [f"{value:.3f}" for value in probabilities[:, 8]],
        "baseline": baseline.predict(images[test]),
        "ink": np.array(["light", "medium", "heavy"])[thirds],
    }
    with destination.open("w", newline="") as file:
        csv.writer(file, lineterminator="\n").writerows([columns, *zip(*columns.values(), strict=True)])


if __name__ == "__main__":
    main(Path(sys.argv[1]) if sys.argv[1:] else Path(__file__).with_name("digits.csv"))
