"""A prediction file's report, with pandas and PyCM."""

import json
import sys

import pandas as pd
from pycm import ConfusionMatrix

path, columns = sys.argv[1], ["actual", "predicted"]
frame = (
    pd.read_parquet(path, columns=columns)
    if path.endswith(".parquet")
    else pd.read_csv(path, usecols=columns)
)
matrix = ConfusionMatrix(frame["actual"].tolist(), frame["predicted"].tolist())
result = {
    "accuracy": {"value": matrix.Overall_ACC},
    "kappa": {"value": matrix.Kappa},
    "mcc": {"value": matrix.Overall_MCC},
    "classes": [{"label": label, "f1": {"value": matrix.F1[label]}} for label in matrix.classes],
}
print(json.dumps({"result": result}))
