"""Runs an Inspect task, and keeps its JSON log.

Recorded with inspect-ai 0.3.298 and openai 3.76.
"""

import json
from pathlib import Path

from inspect_ai import Task, eval
from inspect_ai.dataset import Sample
from inspect_ai.scorer import includes
from inspect_ai.solver import generate, system_message, use_tools
from inspect_ai.tool import ToolDef, ToolError
from trips import CASES, SYSTEM, URL, book_trip, get_weather, save


async def weather(city: str):
    return get_weather(city)


async def book(city: str, nights: int):
    try:
        return book_trip(city, nights)
    except ValueError as error:
        raise ToolError(str(error))


tools = [
    ToolDef(weather, "get_weather", "Gives the temperature.", {"city": "Where."}),
    ToolDef(book, "book_trip", "Books a room.", {"city": "Where.", "nights": "How long."}),
]
task = Task(
    dataset=[Sample(id=case_id, input=question, target="booked") for case_id, question in CASES.items()],
    solver=[system_message(SYSTEM), use_tools(tools), generate()],
    scorer=includes(),
)
[log] = eval(task, model="openai-api/local/scripted", model_base_url=URL, model_args={"api_key": "none"}, log_format="json", display="none")
save("inspect-log.json", json.dumps(json.loads(Path(log.location).read_text())))
