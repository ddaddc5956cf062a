"""An agent on OpenAI's Responses API: python examples/agent_openai.py MODEL QUESTION"""

import sys

from openai import OpenAI

from confusion_tools import Runtime
from confusion_tools.agents import answer_openai, export_tools


def ask(client: OpenAI, model: str, question: str) -> str:
    runtime = Runtime(roots=["."])
    tools = export_tools(runtime, "openai")
    items = [{"role": "user", "content": question}]
    while True:
        response = client.responses.create(model=model, input=items, tools=tools)
        calls = [item for item in response.output if item.type == "function_call"]
        if not calls:
            return response.output_text
        items += response.output
        items += [answer_openai(runtime, call) for call in calls]


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print(ask(OpenAI(), *sys.argv[1:]))
