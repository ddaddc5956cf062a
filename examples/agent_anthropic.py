"""An agent on Anthropic's Messages API: python examples/agent_anthropic.py MODEL QUESTION"""

import sys

from anthropic import Anthropic

from confusion_tools import Runtime
from confusion_tools.agents import answer_anthropic, export_tools


def ask(client: Anthropic, model: str, question: str) -> str:
    runtime = Runtime(roots=["."])
    tools = export_tools(runtime, "anthropic")
    messages = [{"role": "user", "content": question}]
    while True:
        reply = client.messages.create(model=model, max_tokens=4096, messages=messages, tools=tools)
        calls = [block for block in reply.content if block.type == "tool_use"]
        if not calls:
            return "".join(block.text for block in reply.content if block.type == "text")
        messages.append({"role": "assistant", "content": reply.content})
        messages.append({"role": "user", "content": [answer_anthropic(runtime, call) for call in calls]})


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print(ask(Anthropic(), *sys.argv[1:]))
