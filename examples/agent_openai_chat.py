"""An agent on OpenAI's Chat Completions API: python examples/agent_openai_chat.py MODEL QUESTION"""

import sys

from openai import OpenAI

from confusion_tools import Runtime
from confusion_tools.agents import answer_openai_chat, export_tools


def ask(client: OpenAI, model: str, question: str) -> str:
    runtime = Runtime(roots=["."])
    tools = export_tools(runtime, "openai-chat")
    messages = [{"role": "user", "content": question}]
    while True:
        reply = client.chat.completions.create(model=model, messages=messages, tools=tools).choices[0].message
        if not reply.tool_calls:
            return reply.content
        messages.append(reply)
        messages += [answer_openai_chat(runtime, call) for call in reply.tool_calls]


if __name__ == "__main__":
    if len(sys.argv) != 3:
        sys.exit(__doc__)
    print(ask(OpenAI(), *sys.argv[1:]))
