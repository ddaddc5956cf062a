"""Each limit, with its reason. Those that schemas also need are read from `shared/limits.json`."""

import orjson

from confusion_tools.runtime.locations import BUILTIN_PACK

_SHARED = orjson.loads((BUILTIN_PACK / "schemas/shared/limits.json").read_bytes())["$defs"]

# For a request and for a reply. Together they bound the time and memory of one call.
MAX_BYTES = 16 * 1024 * 1024
MAX_NESTING = 32
MAX_NODES = 500_000

MAX_STRING_UNITS: int = _SHARED["text"]["x-maxUtf16Length"]
MAX_LIST_ITEMS: int = _SHARED["list"]["maxItems"]
MAX_SAMPLES: int = _SHARED["sampleList"]["maxItems"]
MAX_SAFE_INTEGER: int = _SHARED["safeInteger"]["maximum"]

# Some clients cut a longer result short, and it would crowd a model's context.
MAX_RESULT_CHARACTERS = 40_000

# Defaults for tools that read files. The memory budget keeps the whole process under 500 MB.
DEFAULT_TIME_LIMIT_SECONDS = 120.0
DEFAULT_MEMORY_LIMIT_MB = 300
