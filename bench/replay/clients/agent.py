"""One weather agent on each Python client. It knows nothing of Tiergate, and prints only its answer."""

import asyncio
import json
import sys

SYSTEM = "You compare the weather of cities."
SCHEMA = {"type": "object", "properties": {"city": {"type": "string"}}, "required": ["city"]}
TOOL = {"name": "get_weather", "description": "Gives a city's weather."}


def get_weather(city: str) -> str:
    """Gives a city's weather."""
    return f"{city} has {len(city)} degrees."


def openai_chat(question, stream):
    from openai import OpenAI

    client = OpenAI()
    messages = [{"role": "system", "content": SYSTEM}, {"role": "user", "content": question}]
    tools = [{"type": "function", "function": {**TOOL, "parameters": SCHEMA}}]
    while True:
        request = {"model": "scripted", "messages": messages, "tools": tools}
        if stream:
            with client.chat.completions.stream(**request) as events:
                message = events.get_final_completion().choices[0].message
        else:
            message = client.chat.completions.create(**request).choices[0].message
        if not message.tool_calls:
            return message.content
        messages.append(message)
        for call in message.tool_calls:
            result = get_weather(**json.loads(call.function.arguments))
            messages.append({"role": "tool", "tool_call_id": call.id, "content": result})


def openai_responses(question, stream):
    """It leaves the conversation with the provider, and names the previous response."""
    from openai import OpenAI

    client = OpenAI()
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

    client = Anthropic()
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

    client = genai.Client()
    request = {"model": "scripted", "contents": question, "config": {"system_instruction": SYSTEM, "tools": [get_weather]}}
    if stream:
        return "".join(chunk.text or "" for chunk in client.models.generate_content_stream(**request))
    return client.models.generate_content(**request).text


def openai_agents(question, stream):
    from agents import Agent, Runner, function_tool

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

    graph = create_react_agent(ChatOpenAI(model="scripted", streaming=stream), [get_weather], prompt=SYSTEM)
    return graph.invoke({"messages": [("user", question)]})["messages"][-1].content


print(globals()[sys.argv[1]](json.load(sys.stdin)["input"], "streamed" in sys.argv))
