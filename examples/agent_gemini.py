"""An agent on the Gemini API: python examples/agent_gemini.py MODEL QUESTION"""

import sys

from google.genai import Client

from confusion_tools import Runtime
from confusion_tools.agents import answer_gemini, export_tools


def ask(client: Client, model: str, question: str) -> str:
    runtime = Runtime(roots=["."])
    config = {"tools": [{"functionDeclarations": export_tools(runtime, "gemini")}]}
    contents = [{"role": "user", "parts": [{"text": question}]}]
    while True:
        response = client.models.generate_content(model=model, contents=contents, config=config)
        if not response.function_calls:
            return response.text
        results = [answer_gemini(runtime, call) for call in response.function_calls]
        contents += [response.candidates[0].content, {"role": "user", "parts": results}]


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print(ask(Client(), *sys.argv[1:]))
