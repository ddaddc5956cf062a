"""The ROC and precision-recall areas of a score file, with pandas and scikit-learn."""

import json
import sys

import pandas as pd
from sklearn.metrics import average_precision_score, roc_auc_score

frame = pd.read_csv(sys.argv[1], usecols=["actual", "score"])
samples = frame["actual"] == "yes", frame["score"]
result = {
    "rocAuc": {"value": roc_auc_score(*samples)},
    "averagePrecision": {"value": average_precision_score(*samples)},
}
print(json.dumps({"result": result}))
