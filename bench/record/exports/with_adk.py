"""Saves sessions as `adk run --save_session` does (snake case), and as the API server gives them (camel case).

Recorded with google-adk 2.17 and litellm 1.114.
"""

import asyncio

from google.adk.agents import Agent
from google.adk.models.lite_llm import LiteLlm
from google.adk.runners import InMemoryRunner
from google.genai.types import Content, Part
from trips import CASES, SYSTEM, URL, book_trip, get_weather, save


async def main():
    agent = Agent(
        name="planner",
        model=LiteLlm("openai/scripted", api_base=URL, api_key="none"),
        instruction=SYSTEM,
        tools=[get_weather, book_trip],
        on_tool_error_callback=lambda tool, args, tool_context, error: {"error": str(error)},
    )
    runner = InMemoryRunner(agent, app_name="trips")
    sessions = []
    for case_id, question in CASES.items():
        ids = {"user_id": "user", "session_id": f"session-{len(sessions)}"}
        await runner.session_service.create_session(app_name="trips", state={"case_id": case_id}, **ids)
        async for _ in runner.run_async(new_message=Content(role="user", parts=[Part(text=question)]), **ids):
            pass
        sessions.append(await runner.session_service.get_session(app_name="trips", **ids))
    save("adk-sessions.jsonl", f"{sessions[0].model_dump_json()}\n{sessions[1].model_dump_json(by_alias=True, exclude_none=True)}")


asyncio.run(main())
