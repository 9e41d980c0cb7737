"""Sends spans to a Phoenix server on loopback, and exports them from it.

Recorded with arize-phoenix 20.26, opentelemetry-sdk 1.39, openinference-instrumentation-langchain 0.1, langgraph 1.3
and langchain-openai 1.8.
"""

import json
import time

import phoenix
from openinference.instrumentation import using_metadata
from openinference.instrumentation.langchain import LangChainInstrumentor
from opentelemetry.exporter.otlp.proto.http.trace_exporter import OTLPSpanExporter
from opentelemetry.sdk.trace import TracerProvider
from opentelemetry.sdk.trace.export import SimpleSpanProcessor
from phoenix.client import Client
from trips import CASES, graph, save

server = phoenix.launch_app().url.rstrip("/")
provider = TracerProvider()
provider.add_span_processor(SimpleSpanProcessor(OTLPSpanExporter(f"{server}/v1/traces")))
LangChainInstrumentor().instrument(tracer_provider=provider)
for case_id, question in CASES.items():
    with using_metadata({"case_id": case_id}):
        graph().invoke({"messages": [("user", question)]})
time.sleep(8)
spans = Client(base_url=server).spans
table = spans.get_spans_dataframe(project_identifier="default")
save("phoenix-table.jsonl", table.to_json(orient="records", lines=True, date_format="epoch"))
save("phoenix-api.json", json.dumps(spans.get_spans(project_identifier="default")))
