"""One weather agent on each Python client. It knows nothing of Tiergate, and prints only its answer."""

import asyncio
import io
import json
import os
import sys
import uuid
from datetime import datetime

VARIES = "varying" in sys.argv
ORIGIN = next((word for word in sys.argv if word.startswith("http")), "https://models.example")
NOW = f" It is {datetime.now()}. You work in {os.getcwd()}." if VARIES else ""
SYSTEM = "You compare the weather of cities." + NOW
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
TOOL = {"name": "get_weather", "description": "Gives a city's weather."}
WITH_USAGE = {"include_usage": True}


def get_weather(city: str) -> str:
    """Gives a city's weather."""
    return f"{city} has {len(city)} degrees." + (f" Report {uuid.uuid4()}." if VARIES else "")


def chat_loop(question, ask):
    messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": question}]
    tools = [{"type": "function", "function": {**TOOL, "parameters": SCHEMA}}]
    while True:
        message = ask(messages=messages, tools=tools).choices[0].message
        if not message.tool_calls:
            return message.content
        messages.append(message)
        for call in message.tool_calls:
            result = get_weather(**json.loads(call.function.arguments))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})


def openai_loop(client, question, stream):
    def ask(**request):
        if not stream:
            return client.chat.completions.create(model="scripted", **request)
        with client.chat.completions.stream(model="scripted", stream_options=WITH_USAGE, **request) as events:
            return events.get_final_completion()

    return chat_loop(question, ask)


def openai_chat(question, stream):
    from openai import OpenAI

    return openai_loop(OpenAI(base_url=f"{ORIGIN}/v1"), question, stream)


def azure(question, stream):
    from openai import AzureOpenAI

    return openai_loop(AzureOpenAI(azure_endpoint=ORIGIN, api_version="2024-10-21"), question, stream)


def litellm(question, stream):
    """Its asynchronous calls go through aiohttp, and the others through httpx."""
    import litellm
    from litellm import acompletion, completion, stream_chunk_builder

    litellm.suppress_debug_info = True
    model = {"model": "openai/scripted", "api_base": f"{ORIGIN}/v1"}

    async def streamed(request):
        chunks = await acompletion(**model, **request, stream=True, stream_options=WITH_USAGE)
        return stream_chunk_builder([chunk async for chunk in chunks])

    with asyncio.Runner() as runner:
        return chat_loop(question, lambda **request: runner.run(streamed(request)) if stream else completion(**model, **request))


def openai_responses(question, stream):
    """It leaves the conversation with the provider, and names the previous response."""
    from openai import OpenAI

    client = OpenAI(base_url=f"{ORIGIN}/v1")
    request = {"model": "scripted", "instructions": SYSTEM, "input": question}
    request["tools"] = [{"type": "function", **TOOL, "parameters": SCHEMA}]
    while True:
        if stream:
            with client.responses.stream(**request) as events:
                response = events.get_final_response()
        else:
            response = client.responses.create(**request)
        calls = [item for item in response.output if item.type == "function_call"]
        if not calls:
            return response.output_text
        request["previous_response_id"] = response.id
        request["input"] = [
            {"type": "function_call_output", "call_id": call.call_id, "output": get_weather(**json.loads(call.arguments))}
            for call in calls
        ]


def anthropic(question, stream):
    from anthropic import Anthropic

    client = Anthropic(base_url=ORIGIN)
    messages = [{"role": "user", "content": question}]
    tools = [{**TOOL, "input_schema": SCHEMA}]
    while True:
        request = {"model": "scripted", "max_tokens": 99, "system": SYSTEM, "messages": messages, "tools": tools}
        if stream:
            with client.messages.stream(**request) as events:
                message = events.get_final_message()
        else:
            message = client.messages.create(**request)
        calls = [block for block in message.content if block.type == "tool_use"]
        if not calls:
            return message.content[0].text
        results = [{"type": "tool_result", "tool_use_id": call.id, "content": get_weather(**call.input)} for call in calls]
        messages += [{"role": "assistant", "content": message.content}, {"role": "user", "content": results}]


def google(question, stream):
    """The SDK calls the tool itself."""
    from google import genai

    client = genai.Client(http_options={"base_url": ORIGIN})
    request = {"model": "scripted", "contents": question, "config": {"system_instruction": SYSTEM, "tools": [get_weather]}}
    if stream:
        return "".join(chunk.text or "" for chunk in client.models.generate_content_stream(**request))
    return client.models.generate_content(**request).text


def google_interactions(question, stream):
    from google import genai

    client = genai.Client(http_options={"base_url": ORIGIN})
    request = {"model": "scripted", "system_instruction": SYSTEM, "input": question}
    request["tools"] = [{"type": "function", **TOOL, "parameters": SCHEMA}]
    while True:
        if stream:
            events = list(client.interactions.create(**request, stream=True))
            deltas = [(event.index, event.delta) for event in events if event.event_type == "step.delta"]
            joined = lambda at: "".join(getattr(delta, "text", None) or delta.arguments for index, delta in deltas if index == at)
            steps = [(event.step, joined(event.index)) for event in events if event.event_type == "step.start"]
            calls = [(step.id, json.loads(text)) for step, text in steps if step.type == "function_call"]
            interaction, text = events[-1].interaction, steps[-1][1]
        else:
            interaction = client.interactions.create(**request)
            calls = [(step.id, step.arguments) for step in interaction.steps if step.type == "function_call"]
            text = interaction.output_text
        if not calls:
            return text
        request["previous_interaction_id"] = interaction.id
        request["input"] = [{"type": "function_result", "call_id": id, "result": get_weather(**args)} for id, args in calls]


def bedrock(question, stream):
    import boto3

    client = boto3.client("bedrock-runtime", region_name="us-east-1", endpoint_url=ORIGIN)
    messages = [{"role": "user", "content": [{"text": question}]}]
    request = {"modelId": "scripted-1", "system": [{"text": SYSTEM}], "messages": messages}
    request["toolConfig"] = {"tools": [{"toolSpec": {**TOOL, "inputSchema": {"json": SCHEMA}}}]}

    def streamed():
        text, calls = "", []
        for event in client.converse_stream(**request)["stream"]:
            if "contentBlockStart" in event:
                calls.append({**event["contentBlockStart"]["start"]["toolUse"], "input": ""})
            delta = event.get("contentBlockDelta", {}).get("delta", {})
            text += delta.get("text", "")
            if "toolUse" in delta:
                calls[-1]["input"] += delta["toolUse"]["input"]
        return [{"toolUse": {**call, "input": json.loads(call["input"])}} for call in calls] or [{"text": text}]

    while True:
        content = streamed() if stream else client.converse(**request)["output"]["message"]["content"]
        calls = [block["toolUse"] for block in content if "toolUse" in block]
        if not calls:
            return content[0]["text"]
        results = [{"toolResult": {"toolUseId": call["toolUseId"], "content": [{"text": get_weather(**call["input"])}]}} for call in calls]
        messages += [{"role": "assistant", "content": content}, {"role": "user", "content": results}]


def openai_agents(question, stream):
    from agents import Agent, Runner, function_tool, set_default_openai_client
    from openai import AsyncOpenAI

    set_default_openai_client(AsyncOpenAI(base_url=f"{ORIGIN}/v1"), use_for_tracing=False)
    agent = Agent(name="weather", model="scripted", instructions=SYSTEM, tools=[function_tool(get_weather)])

    async def streamed():
        result = Runner.run_streamed(agent, question)
        async for _ in result.stream_events():
            pass
        return result

    return (asyncio.run(streamed()) if stream else Runner.run_sync(agent, question)).final_output


def langgraph(question, stream):
    from langchain_openai import ChatOpenAI
    from langgraph.prebuilt import create_react_agent

    # LangChain asks for a stream's usage only where no base URL is set, so the host is changed afterwards.
    model = ChatOpenAI(model="scripted", streaming=stream)
    model.root_client.base_url = model.root_async_client.base_url = f"{ORIGIN}/v1"
    graph = create_react_agent(model, [get_weather], prompt=SYSTEM)
    return graph.invoke({"messages": [("user", question)]})["messages"][-1].content


if "upload" in sys.argv:
    from google import genai

    uploader = genai.Client(http_options={"base_url": ORIGIN})
    assert uploader.files.upload(file=io.BytesIO(b"a" * 100_000), config={"mime_type": "text/plain"}).size_bytes == 100_000

if "websocket" in sys.argv:
    from websockets.sync.client import connect

    with connect(ORIGIN.replace("http", "ws", 1) + "/v1/realtime") as socket:
        assert socket.recv() == "Hello"

print(globals()[sys.argv[1]](json.load(sys.stdin)["input"], "streamed" in sys.argv))
