import subprocess
import sys

from support import REPOSITORY


def printed_by(example):
    done = subprocess.run([sys.executable, REPOSITORY / "examples" / example], capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (0, "")
    return [" ".join(line.split()) for line in done.stdout.splitlines() if line]


def test_transposed_table():
    assert printed_by("transposed_table.py")[:10] == [
        "The right table: accuracy 1/2",
        "cat precision 1/2 recall 1/3",
        "dog precision 1/2 recall 1",
        "bird precision undefined recall 0",
        "Row totals [3, 2, 1] against the true counts [3, 2, 1]: rowsAreActual",
        "Its transpose, taken for the right one: accuracy 1/2",
        "cat precision 1/3 recall 1/2",
        "dog precision 1 recall 1/2",
        "bird precision 0 recall undefined",
        "Row totals [2, 4, 0] against the true counts [3, 2, 1]: rowsArePredicted",
    ]


def test_subprocess_client():
    rates, refused, rejected = printed_by("subprocess_client.py")
    assert rates == "Row rates: [[0.6, 0.1, 0.3], [0.0, 0.8, 0.2]]"
    assert refused.startswith("Refused, invalid_input at /rejectLabel: ")
    assert rejected == "Rejected: {'cat': 3, 'dog': 2, 'unsure': 0}"


def test_python_api():
    assert printed_by("python_api.py") == [
        "The orientation is never guessed: invalid_input at /rowsAre",
        "3 correct, 1 wrong, 1 rejected",
        "Answered coverage: 4/5 (95% interval 0.38 to 0.96)",
        "Answered accuracy: 3/4 (95% interval 0.30 to 0.95)",
        "Answered risk: 1/4 (95% interval 0.05 to 0.70)",
    ]
