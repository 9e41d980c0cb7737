"""Records a Pydantic AI agent: its spans, as the SDK's console exporter prints them, and its messages."""

import json
import sys
from pathlib import Path

from opentelemetry import trace
from opentelemetry.sdk.resources import Resource
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import ConsoleSpanExporter, SimpleSpanProcessor
from pydantic_ai import Agent
from pydantic_ai.models.openai import OpenAIChatModel
from pydantic_ai.providers.openai import OpenAIProvider

url, out = sys.argv[1], Path(sys.argv[2])
provider = TracerProvider(resource=Resource({"service.name": "trips"}))
spans = (out / "pydantic-ai-spans.json").open("w")
provider.add_span_processor(SimpleSpanProcessor(ConsoleSpanExporter(out=spans)))
trace.set_tracer_provider(provider)
Agent.instrument_all()

model = OpenAIChatModel("scripted", provider=OpenAIProvider(base_url=url, api_key="none"))
agent = Agent(model, name="planner", instructions="You plan trips.")


@agent.tool_plain
def get_weather(city: str) -> str:
    return "21 C" if city == "Paris" else "9 C"


@agent.tool_plain
def book_trip(city: str, nights: int) -> str:
    return "Booked"


with trace.get_tracer("trips").start_as_current_span("run", attributes={"case_id": "trip"}):
    result = agent.run_sync("Book two nights in the warmer of Paris and Oslo.")
provider.shutdown()
record = {"case_id": "trip", "messages": json.loads(result.all_messages_json())}
(out / "pydantic-ai-messages.jsonl").write_text(json.dumps(record) + "\n")
