"""A prediction file's report, with pandas and scikit-learn."""

import json
import sys

import pandas as pd
from sklearn import metrics

frame = pd.read_csv(sys.argv[1], usecols=["actual", "predicted"])
samples = frame["actual"], frame["predicted"]
report = metrics.classification_report(*samples, output_dict=True)
result = {
    "matrix": metrics.confusion_matrix(*samples).tolist(),
    "accuracy": {"value": report["accuracy"]},
    "macro": {"f1": {"value": report["macro avg"]["f1-score"]}},
}
print(json.dumps({"result": result}))
