"""The agent that every export records: the same task, tools and scripted model as in ../record.mjs."""

import json
import sys
from pathlib import Path

URL, OUT = sys.argv[1], Path(sys.argv[2])
SYSTEM = "You plan trips."
CASES = {
    "trip": "Book two nights in the warmer of Paris and Oslo.",
    "sold-out": "Book nine nights in the warmer of Paris and Oslo.",
}


def get_weather(city: str) -> str:
    """Gives the temperature."""
    return "21 C" if city == "Paris" else "9 C"


def book_trip(city: str, nights: int) -> str:
    """Books a room."""
    if nights > 2:
        raise ValueError("No rooms left")
    return "Booked"


def save(name, text):
    """Stack traces name folders of the machine that recorded them, so those are left out."""
    for folder in (sys.prefix, sys.base_prefix, str(Path(__file__).parent), str(Path.cwd())):
        text = text.replace(folder, "").replace(folder.replace("/", "\\/"), "")
    (OUT / name).write_text(text.rstrip() + "\n")


def graph():
    from langchain_openai import ChatOpenAI
    from langgraph.prebuilt import ToolNode, create_react_agent

    model = ChatOpenAI(model="scripted", base_url=URL, api_key="none")
    return create_react_agent(model, ToolNode([get_weather, book_trip], handle_tool_errors=True), prompt=SYSTEM)


def loop(client, traced, question):
    """A hand-written agent. `traced` wraps a tool in the library's own decorator."""
    tools = {tool.__name__: traced(tool) for tool in (get_weather, book_trip)}
    messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": question}]
    while True:
        reply = client.chat.completions.create(model="scripted", messages=list(messages)).choices[0].message
        if not reply.tool_calls:
            return reply.content
        messages.append(reply.model_dump(exclude_none=True))
        for call in reply.tool_calls:
            try:
                result = tools[call.function.name](**json.loads(call.function.arguments))
            except ValueError as error:
                result = str(error)
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})
